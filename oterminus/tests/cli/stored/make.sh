#!/usr/bin/env bash
# Usage: make.sh BINARY FOLDER. Has a release write its files, and saves them in FOLDER.
set -euo pipefail
binary=$(realpath "$1") out=$(realpath -m "$2")
root=$(realpath "$(mktemp -d)")
trap 'rm -rf "$root"' EXIT
umask 022
mkdir "$out" "$root/home" "$root/project"
cd "$root/project"

oterminus() {
    env -i PATH="$PATH" HOME="$root/home" LANG=C.UTF-8 OTERMINUS_POLICY_MODE=dangerous \
        OTERMINUS_ALLOW_DANGEROUS=true "$binary" "$@"
}

# What git would not keep: a line for each entry, with its type, mode, time, inode, path and target.
list() {
    find "$@" -printf '%y %m %T@ %i %p %l\n' | sed -E 's/(\.[0-9]{9})0 /\1 /; s/ $//' | LC_ALL=C sort -k5
}

# Saves the listing of some folders, and each file's bytes.
save() {
    local name=$1
    shift
    mkdir "$out/$name"
    (cd "$root" && list "$@" >"$out/$name.txt" && find "$@" -type f -exec cp --parents -t "$out/$name" {} +)
}

mkdir -p drafts old/deep old/empty
for name in new.txt notes.txt report.txt run.sh server.log drafts/one.txt old/a.txt old/deep/b.txt data.txt; do
    echo "This was $name." >"$name"
done
ln -s a.txt old/link
chmod 600 old/a.txt
chmod 750 old/deep
chmod 640 server.log
# Each entry has a time of its own, so that no two can be taken for each other.
number=0
while read -r path; do
    number=$((number + 1))
    touch -h -d "@$((1700000000 + number)).$((123456700 + number))" "$path"
done < <(find . | LC_ALL=C sort)
save first project

oterminus config set history_enabled true
oterminus config set timeout_seconds 45
oterminus config set color_mode never
oterminus config set planner builtin

oterminus <<'END'
mkdir -p build/out
y
cp new.txt notes.txt
y
mv report.txt build/report.txt
y
mv drafts final
y
chmod 755 run.sh
y
gzip server.log
y
rm -r old
EXECUTE EXPERIMENTAL
dry-run show the last 2 lines of new.txt
ls; ls
mkdir declined
n
END
oterminus --yes cp new.txt data.txt
# A kill between the command's end and the seal leaves just this.
rm "$root/home/.oterminus/undo/8/after.jsonl"

save last home project
grep -rlF "$root" "$out" | xargs sed -i "s|$root|@ROOT@|g"
find "$out" -type f -exec chmod 644 {} +
find "$out" -type d -exec chmod 755 {} +
