This was run.sh.
