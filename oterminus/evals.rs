//! Regression cases, replayed through the real planners and validator.
