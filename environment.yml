name: regression-labs
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  # Through pip, so that conda users get the same pinned versions; conda-forge's TensorFlow is older.
  - pip:
      - -r requirements.txt
      - -e .
