"""The SPIN: papers as one sparse matrix per relation."""
