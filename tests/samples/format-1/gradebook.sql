BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('a3b0894031754e4bb979b94f3af0e30a','02-cost',NULL,'default_course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('761c583d3ae24173b75b6b5cb2785929','cost_with_loop-answer','a9fe4174ee1642cc85e1c641b2ec48b2','SolutionCell');
INSERT INTO "base_cell" VALUES('207cc140a5474f399a81eb0fe8c223c5','cost_with_loop','a9fe4174ee1642cc85e1c641b2ec48b2','GradeCell');
INSERT INTO "base_cell" VALUES('3c5fb0efc8fa474c951b96cad8043474','compute_cost-answer','a9fe4174ee1642cc85e1c641b2ec48b2','SolutionCell');
INSERT INTO "base_cell" VALUES('dffab6215c9a481bacb3b1d10d387688','compute_cost','a9fe4174ee1642cc85e1c641b2ec48b2','GradeCell');
INSERT INTO "base_cell" VALUES('fafdb6731169411da063970eb75b6524','cost_grid-answer','a9fe4174ee1642cc85e1c641b2ec48b2','SolutionCell');
INSERT INTO "base_cell" VALUES('e7f4a3193f11468da393db966813b0e4','cost_grid','a9fe4174ee1642cc85e1c641b2ec48b2','GradeCell');
INSERT INTO "base_cell" VALUES('e2ed46adf4b9430fb6376f623d1db357','lowest_point-answer','a9fe4174ee1642cc85e1c641b2ec48b2','SolutionCell');
INSERT INTO "base_cell" VALUES('40cbb459a4e84f05808e08c7ad6a508f','lowest_point','a9fe4174ee1642cc85e1c641b2ec48b2','GradeCell');
INSERT INTO "base_cell" VALUES('1434317577d740389985fc114fbdb724','absolute_cost-answer','a9fe4174ee1642cc85e1c641b2ec48b2','SolutionCell');
INSERT INTO "base_cell" VALUES('62f59034baf74044bc6c41d3a71402ac','absolute_cost','a9fe4174ee1642cc85e1c641b2ec48b2','GradeCell');
INSERT INTO "base_cell" VALUES('a5d96af44b3542a68c7eb29d64c857bc','which_cost','a9fe4174ee1642cc85e1c641b2ec48b2','GradeCell');
INSERT INTO "base_cell" VALUES('7ffbea7f941648bba8748a8115fb6480','which_cost','a9fe4174ee1642cc85e1c641b2ec48b2','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('33cf91f3753446fd9a4b5b21464a62d3','d0002e0e81e84e238848f5fc3dd80f04','761c583d3ae24173b75b6b5cb2785929',NULL,NULL);
INSERT INTO "comment" VALUES('8fd092cb60274b4e9f4d24a27b70823b','d0002e0e81e84e238848f5fc3dd80f04','3c5fb0efc8fa474c951b96cad8043474',NULL,NULL);
INSERT INTO "comment" VALUES('9bfc389bbe864c3bb0dc37980e6dbb26','d0002e0e81e84e238848f5fc3dd80f04','fafdb6731169411da063970eb75b6524',NULL,NULL);
INSERT INTO "comment" VALUES('47dee55b365041f6b4400e83608c4530','d0002e0e81e84e238848f5fc3dd80f04','e2ed46adf4b9430fb6376f623d1db357',NULL,NULL);
INSERT INTO "comment" VALUES('99fc97d54bf44f56b1561fbd0b1015a8','d0002e0e81e84e238848f5fc3dd80f04','1434317577d740389985fc114fbdb724',NULL,NULL);
INSERT INTO "comment" VALUES('9836cacc4ce14068875a23d80bd925a9','d0002e0e81e84e238848f5fc3dd80f04','7ffbea7f941648bba8748a8115fb6480',NULL,'Say why.');
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('4b0560b8d51046668f10d4dbea866e8c','d0002e0e81e84e238848f5fc3dd80f04','207cc140a5474f399a81eb0fe8c223c5',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('459d8dac9b654b809320bccc3b0b6e3d','d0002e0e81e84e238848f5fc3dd80f04','dffab6215c9a481bacb3b1d10d387688',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('f79038c1abae4df0b99a17019b39bcb0','d0002e0e81e84e238848f5fc3dd80f04','e7f4a3193f11468da393db966813b0e4',4.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('bf5dfc6d334a49d9ac8769c3b63ee7ec','d0002e0e81e84e238848f5fc3dd80f04','40cbb459a4e84f05808e08c7ad6a508f',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('df2a2bb5e0694d29bbddb0408b506075','d0002e0e81e84e238848f5fc3dd80f04','62f59034baf74044bc6c41d3a71402ac',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('3e035959034b466c9adf48bc32a4b976','d0002e0e81e84e238848f5fc3dd80f04','a5d96af44b3542a68c7eb29d64c857bc',NULL,2.5,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('207cc140a5474f399a81eb0fe8c223c5',3.0,'code');
INSERT INTO "grade_cells" VALUES('dffab6215c9a481bacb3b1d10d387688',4.0,'code');
INSERT INTO "grade_cells" VALUES('e7f4a3193f11468da393db966813b0e4',4.0,'code');
INSERT INTO "grade_cells" VALUES('40cbb459a4e84f05808e08c7ad6a508f',3.0,'code');
INSERT INTO "grade_cells" VALUES('62f59034baf74044bc6c41d3a71402ac',3.0,'code');
INSERT INTO "grade_cells" VALUES('a5d96af44b3542a68c7eb29d64c857bc',3.0,'markdown');
CREATE TABLE labs_result (
	lab TEXT NOT NULL, 
	student TEXT NOT NULL, 
	format INTEGER NOT NULL, 
	content TEXT NOT NULL, 
	scored TEXT, 
	version TEXT NOT NULL, 
	receipt TEXT NOT NULL, 
	result TEXT NOT NULL, 
	PRIMARY KEY (lab, student)
);
INSERT INTO "labs_result" VALUES('02-cost','ann',1,'0d8acde44779df83271dbe30e7836a8f6a187d5fd8260b3188d6b0d6cbea95b9','0d8acde44779df83271dbe30e7836a8f6a187d5fd8260b3188d6b0d6cbea95b9','60ad8986331b873ee9ec045e482985cdeab13494e8ddc3c2ee29e2e193748842','{"timestamp": "", "lms": "", "lms_id": "", "name": "", "late": false}','{"status": "graded", "notes": [], "exercises": {"cost_with_loop": {"state": "passed", "mistake": null, "code": "def cost_with_loop(x, y, w, b):\n    \"\"\"Return J: the sum of the squared errors of the line w, b, divided by 2m.\"\"\"\n    m = len(x)\n    total = 0\n    for i in range(m):\n        error = w * x[i] + b - y[i]\n        total = total + error**2\n    return total / (2 * m)", "message": "\u2713 cost_with_loop: passed."}, "compute_cost": {"state": "wrong", "mistake": "no_half", "code": "def compute_cost(x, y, w, b):\n    return np.mean((w * x + b - y) ** 2)\n", "message": "\u2717 compute_cost: exactly twice the expected value.\n  With x = [1, 2, 3], y = [2, 7, 3], w = 2, b = 1\n    you return  7\n    expected    3.5\n  Look at the number in front of the sum.\n  hint(\"compute_cost\") says more."}, "cost_grid": {"state": "passed", "mistake": null, "code": "def cost_grid(cost, w_values, b_values):\n    \"\"\"Return a table of cost(w, b), with a row for each b and a column for each w.\"\"\"\n    grid = np.zeros((len(b_values), len(w_values)))\n    for i in range(len(b_values)):\n        for j in range(len(w_values)):\n            grid[i, j] = cost(w_values[j], b_values[i])\n    return grid", "message": "\u2713 cost_grid: passed."}, "lowest_point": {"state": "passed", "mistake": null, "code": "def lowest_point(grid, w_values, b_values):\n    \"\"\"Return the (w, b) of the smallest entry of a table made by cost_grid.\"\"\"\n    row, column = np.unravel_index(np.argmin(grid), np.shape(grid))\n    return w_values[column], b_values[row]", "message": "\u2713 lowest_point: passed."}, "absolute_cost": {"state": "passed", "mistake": null, "code": "def absolute_cost(x, y, w, b):\n    \"\"\"Return the mean of |prediction - y| for the line w, b, as one number.\"\"\"\n    errors = w * x + b - y\n    return np.mean(np.abs(errors))", "message": "\u2713 absolute_cost: passed."}}, "written": {"which_cost": "The absolute cost."}, "own_code": []}');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('a9fe4174ee1642cc85e1c641b2ec48b2','02-cost','a3b0894031754e4bb979b94f3af0e30a','{"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('761c583d3ae24173b75b6b5cb2785929');
INSERT INTO "solution_cells" VALUES('3c5fb0efc8fa474c951b96cad8043474');
INSERT INTO "solution_cells" VALUES('fafdb6731169411da063970eb75b6524');
INSERT INTO "solution_cells" VALUES('e2ed46adf4b9430fb6376f623d1db357');
INSERT INTO "solution_cells" VALUES('1434317577d740389985fc114fbdb724');
INSERT INTO "solution_cells" VALUES('7ffbea7f941648bba8748a8115fb6480');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('d54d28461d3d42d4bc57470d9357b4dd','cost_with_loop-answer','code',0,'def cost_with_loop(x, y, w, b):
    """Return J: the sum of the squared errors of the line w, b, divided by 2m."""
    # Your code goes here, in place of the next line.
    raise NotAttempted()','f86860ac17c276ec466b8811d39541e6','a9fe4174ee1642cc85e1c641b2ec48b2');
INSERT INTO "source_cell" VALUES('c16d8d7d9ae3415abd1c0bac2030d66f','cost_with_loop','code',1,'check(cost_with_loop)
### BEGIN HIDDEN TESTS
check(cost_with_loop, hidden="eJyNk9FuwjAMRX8lynNrxYmTONP+ZNoDG52ExBBioIEQ/z7bQZu2AaIvcd3YPvcmPfrFar3bfvgH93T0e1mOfrbZzA6aICg4uACZBzci1DI4BM7Pg/Pz7WE9yR7/+Mb+JInD79IxQJPtYwJMWhXb4AgyXaz9lJcx2jD/InGUIsn/4wkgO7QzarNgbHVwCVK6hylBr6PBVYikhTEOrkh8HUtktzOWxPESFsl8M4jQlpyNElEncDHh0eK7MAMEVmWlGltW+7SXOJSbWVqs2y3qCDWfqREKX6KO0E+1kNHW86Kd7axKsyG5W3bnmatXDNiscyi2cDIdRTWFaqnWv4R2S8G37WLFZQHFHG7Um3V+GRAhmoyqzl25cn/Qq93xCqSoip+hVQWmanE/RL55TdIPb0sn3Trt19PrdpobrajmljjGXKnJI42JgStjq4QY5BE5sUAKHFLBEiqS/jYZIVFogVMv1JRIROSEnAtF7mDLxfvCfuTVbrk8fQFrkOIu")
### END HIDDEN TESTS','d7fb6efc4341759efb9c1a4b1e2c7c40','a9fe4174ee1642cc85e1c641b2ec48b2');
INSERT INTO "source_cell" VALUES('74701d26735a4c169a2b59e7c3d740b8','compute_cost-answer','code',0,'def compute_cost(x, y, w, b):
    """Return J = (1 / 2m) * (the sum of the squared errors), as one number.

    x and y are flat arrays of m numbers each; w and b are numbers.
    """
    # Your code goes here, in place of the next line.
    raise NotAttempted()','d3e43dcb625feccd79419e274ff8ce9e','a9fe4174ee1642cc85e1c641b2ec48b2');
INSERT INTO "source_cell" VALUES('6ce1ab4b832847c0a17ca045441fbf2b','compute_cost','code',1,'check(compute_cost)
### BEGIN HIDDEN TESTS
check(compute_cost, hidden="eJyNlNFu2zAMRX/F8LNDiKQkksP+pOhD2mRAgKwIuhRrEOTfS9LdiqI2UD8ojmTde0hd+zoenk4v5z/jj+HuOr76z3XcPj9vLzHBQDgNCNXHAsTTUAFlGgiMpmGDgD7FIBrLXO+nYdydL6e97x1//tLx5hOXz5IErU9Dg5I7W50GAeYwKRIqBUO+xmKlRcG//mdD0M3vH+IeQdgXFuiL62xc0xJWW/LHIDW8muR8o3Dr38Kv4FoKVVJYXGwz26jXH7VUN3E6s9BEXq2AAPu/Agr0ZX5M4s4BizX7niUkfZRTUqWCLht9gUdL7lD0wjmwpUXz1XvQwXpIdp0fsvX2eyT4g77ZEn4YJBzlwVomSfOotX0H19vIElnpNUbMk9MZcVngvbH/0WglGXM3ORoQhSZfFOSGlE2d0001YFe8Ll/C1lPN8vxxjlZkugPnqZFlvjVsCq7yY6Yq+V2GbvHg/vW0fzzvd2HUxd8aZmMtihSH53FUkqIiJa+Ic2BX4VbU8sp3zqwoV9TIadHetFhDleZbwuV4+H3ID8HTy/F4ewNxZ+1b")
### END HIDDEN TESTS','91644cc8f46c326d040d1d154ef54c74','a9fe4174ee1642cc85e1c641b2ec48b2');
INSERT INTO "source_cell" VALUES('76475a1cb5da4a8588aa0dbc02c365d8','cost_grid-answer','code',0,'def cost_grid(cost, w_values, b_values):
    """Return a table of cost(w, b), with a row for each b and a column for each w."""
    # Your code goes here, in place of the next line.
    raise NotAttempted()','bec1f99b175c9443780bf09e7a4f2fcc','a9fe4174ee1642cc85e1c641b2ec48b2');
INSERT INTO "source_cell" VALUES('531bd436d7be49bebbccc72bc5fafb06','cost_grid','code',1,'check(cost_grid)
### BEGIN HIDDEN TESTS
check(cost_grid, hidden="eJyllO1O6zAMhm+l6u/WSmI7TRB3Uk1HgxWp0oBpbJyDJu792A5fGQM00R+t6sQf72Mnh3a+2+x3D+1FMx7av38el+v9pH+HdrndLp/UTsCha3oHfugaBPKLrmlXu6fNJKvt5U1qn8Vw9YUvdU2AKP4efNcQpJPeq/lxfrjfionk96tK+gA+a7wBz6ihZ3CaedAXmZLfFCE4sGuEhrxNU0/g4hn1eC1HpJz2eS8ifEcCIXmLklBl8TkF9IbBgHhrjQP+TVfQuuJhSMqFC2J/mvHpihwE42hafuaiG6Z/m+l6N63UfRwZos8fH60kFzQ6r7JBp9cBJbW56D4+ql76GojqECKDiKutUY+Ax8oYSoIhKARXNPiFGpUNkZpJcYxyCJxnDZHd5xC6mvKRDGk02mIAtNlnLKHZUjmI+NpGBObKW0mOCAErCVQO41DaVOfLGocB6zgvWgiytzQKVoTVm/ilyohsCSLLV6hgBdU26SViw0sGq9RpcdnMWV1lSJHfKDqbsJQqJd70l3lzw5ESiylSyjLGY7BaovtkFMoFt1wS+TiZDE7SFiS71HzNblhose16vp3tPr3br9fP/wEIpU03")
### END HIDDEN TESTS','4c8152db5e6ed1d84634cf2f3066d4aa','a9fe4174ee1642cc85e1c641b2ec48b2');
INSERT INTO "source_cell" VALUES('626d4f21b3b4413c92cbff86c403b69d','lowest_point-answer','code',0,'def lowest_point(grid, w_values, b_values):
    """Return the (w, b) of the smallest entry of a table made by cost_grid."""
    i, j = np.unravel_index(np.argmin(grid), np.shape(grid))
    return w_values[i], b_values[j]','a3be8f4a7862e4e7c50cff0bce3606ad','a9fe4174ee1642cc85e1c641b2ec48b2');
INSERT INTO "source_cell" VALUES('24d68b3d7d5a4d939e03e0d914c4afbd','lowest_point','code',1,'check(lowest_point)
### BEGIN HIDDEN TESTS
check(lowest_point, hidden="eJyVlFlqw0AMhq8y+NkRM5o1pTcxoaSNWwxuCFnahpC7V79sAqUOxC9jI42WT8tcqm67Ox0P1ZNpLtXHvtvI36Va7/frM2RNoehq45i8r02kJCdTCqvaNJnSsjZL8nIG8rhmiSNUzpENtUlkRerlvugo8kp01eZ43rXiu3p+L9VVBN8vX+v+1B7+Rl4w5dosHKXaWPUeJN6kg9dpBxK3wDbiKPG/qdhOMgtGFM6i9plsAZInK5wCNuJmCBMlRlkAy6T3lkgY9QIy+5nILBEXghv0Y+fhZi2VzcjPDlmmx6kZhRInDIpAWQF8GTABGInDLBxxllEXPwcjUCgwcgyAZXgcIKql5Mzg4Ij5c3GgcQ6dRIGKnpLUXBbsgXSoRJ1K57VDedZESmPTvcbeowoUdQrTQOWUwIGKKWQw+gjqrB2ycSYVFlRw4Jd1u2VrJlblPpPMbMbYsZtggqj92bVvx3Yz0uDNGNcRBbG3MW10Z9B4VY2VtjclktMwcNp3n52+WttT319/AZc2Ne0=")
### END HIDDEN TESTS','33a7b55e3569019cbbcee24d64664d3d','a9fe4174ee1642cc85e1c641b2ec48b2');
INSERT INTO "source_cell" VALUES('2abbd11249a1431cb13e32ff494c7db1','absolute_cost-answer','code',0,'def absolute_cost(x, y, w, b):
    """Return the mean of |prediction - y| for the line w, b, as one number."""
    # Your code goes here, in place of the next line.
    raise NotAttempted()','6e6a597ed227569d0a37f764ac8b4921','a9fe4174ee1642cc85e1c641b2ec48b2');
INSERT INTO "source_cell" VALUES('826a83cb99d94717b245b070a17655fc','absolute_cost','code',1,'check(absolute_cost)
### BEGIN HIDDEN TESTS
check(absolute_cost, hidden="eJyNk2FrAjEMhv/K0c+30LRN2o79k7EPbt5AcCKbMkX878vbU2TbHeiHtI1p8uRt7uRWm+1+9+Ueu+eTO9hycovPz8URjgemIH0XSbXvmFhgg+3tD5GXvnPL3XE7WKh7ei/ubI7j7wxKgfsuUbE7sVm7aYuQlsn733Zg0mzb17blaO5/ZJEkAUxi3wWqzcSWPQUctKCqBtia7yFlKmMCsdqGjUNo9Obz2k7ZnIWigJ/jLL9Fcrk0YPuSpztQbqIy+kAdT+UuTYV8QjRAU7splHmWJlBKVxhTVqdgLE0GRh7bTRn5FRJ48tMP9QcKWgmEE4WtQGvjIjpLFslfwVBtGgxvaEN3GZ0RKbaZyvUesNxaCyjl21yFJrmnPA9mzUS9aebrGaHDYTu87Ybl+AZaAgaZTS1fBb2b0Mqh3n6WIhNjKSaDBSHLevWxap/bZr9en38AIfPRJA==")
### END HIDDEN TESTS','20b04ef823b2d37024c360884001b7b2','a9fe4174ee1642cc85e1c641b2ec48b2');
INSERT INTO "source_cell" VALUES('1f209ba255824e01b8542c3c836f4ba7','which_cost','markdown',0,'*Double-click this cell, and write your answer in place of this line.*','db710879a18510d8dfd296057f6180e7','a9fe4174ee1642cc85e1c641b2ec48b2');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('ann',NULL,NULL,NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('efb9bc3b4dfe4b4c9e5bb11fde7dc15e','a3b0894031754e4bb979b94f3af0e30a','ann',NULL,NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('d0002e0e81e84e238848f5fc3dd80f04','efb9bc3b4dfe4b4c9e5bb11fde7dc15e','a9fe4174ee1642cc85e1c641b2ec48b2',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
