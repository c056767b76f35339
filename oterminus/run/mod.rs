//! Runs what the validator returned, with no shell.
