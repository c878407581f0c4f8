"""`labs build`: course/ to solutions/, notebooks/ and the recorded visible cases."""
