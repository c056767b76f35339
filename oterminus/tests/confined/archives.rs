//! Archives as the usual programs write them.

use crate::scene::{Scene, says, users};
use crate::support::{installed, skip};
use crate::tree;

const SOURCE: &str =
    "mkdir -p s/deep s/empty; echo a > s/a; seq 100000 > s/deep/b; chmod 600 s/a; ln -s a s/link
    touch -d '2020-01-01 12:00' s/a s/deep/b";
const DESCRIBE: &str =
    "find s -printf '%p %y %m\\n' | LC_ALL=C sort; stat -c %Y s/a; readlink s/link; cat s/a s/deep/b | cksum";

fn has_tools() -> bool {
    ["bzip2", "xz", "zstd", "7z", "bsdtar", "zip"].into_iter().all(installed)
}

#[test]
fn each_format_is_known_by_its_content_and_extracted_as_it_was_packed() {
    if !has_tools() {
        return;
    }
    for user in users() {
        let scene = Scene::of(user);
        scene.sh(SOURCE);
        for maker in [
            "tar -cf x s",
            "tar -czf x s; head -c 2048 /dev/zero >> x",
            "tar -cjf x s",
            "tar -V label -cJf x s",
            "tar --zstd -g ../snapshot -cf x s",
            "tar --format=pax --pax-option='SCHILY.xattr.user.k:=two\nlines' -cf x s",
            "bsdtar -czf x s",
            "zip -qry x.zip s; mv x.zip x",
            "bsdtar --format zip -cf x s",
            "bsdtar --format 7zip -cf x s",
            "7z a -snl x.7z s; mv x.7z x",
        ] {
            scene.sh(&format!("rm -f x; {maker}"));
            let before = tree::read(&scene.cwd);
            says(&scene.ok("members x").stdout, "s/deep/b\n");
            scene.ok("extract x --to new/out");
            assert_eq!(scene.sh(&format!("cd new/out; {DESCRIBE}")), scene.sh(DESCRIBE), "{maker}");
            scene.undone();
            tree::assert_is(&scene.cwd, &before, maker);
            if maker.starts_with("tar") {
                scene.ok("mkdir t --then tar -xf x -C t");
                assert_eq!(scene.read("t/s/a"), "a\n", "{maker}");
                scene.undone();
            }
        }
    }
}

#[test]
fn what_we_pack_is_read_by_tar() {
    if !has_tools() {
        return;
    }
    let scene = Scene::new();
    scene.sh(SOURCE);
    for ending in ["tar.gz", "tar.bz2", "tar.xz", "tar.zst"] {
        scene.ok(&format!("pack s --to x.{ending}"));
        assert_eq!(
            scene.sh(&format!("rm -rf t; mkdir t; cd t; tar -xf ../x.{ending}; {DESCRIBE}")),
            scene.sh(DESCRIBE)
        );
    }
}

#[test]
fn with_no_destination_an_archive_gets_a_folder_unless_it_has_one() {
    let scene = Scene::new();
    scene.sh("mkdir -p in s; touch s/a b; ln s/a s/c; tar -czf in/tidy.tar.gz s; zip -qr in/loose.zip s/a b; gzip -c b > in/c.gz; rm -r s b");
    scene.ok("files in | extract");
    assert_eq!(
        scene.sh("cd in; find . -type f ! -name '*.gz' ! -name '*.zip' | LC_ALL=C sort | xargs"),
        "./c ./loose/b ./loose/s/a ./s/a ./s/c\n"
    );
    assert_eq!(scene.sh("stat -c %h in/s/c"), "2\n");
    scene.refuses("extract in/loose.zip --to in/loose", "in/loose/b exists already");
}

#[test]
fn no_set_id_bit_is_restored_and_a_folder_s_new_mode_is_shown() {
    let scene = Scene::new();
    scene.sh("mkdir -m 755 s; mkdir -m 700 t; touch s/a; chmod 6755 s/a; tar -cf x.tar -C s .");
    says(&scene.ok("tar -xf x.tar -C t").stderr, "t (700 to 755)");
    scene.ok("extract x.tar --to e");
    assert_eq!(scene.sh("stat -c %a t/a e/a"), "755\n755\n");
}

#[test]
fn names_from_windows_are_read() {
    let scene = Scene::new();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.add_directory("/", zip::write::SimpleFileOptions::default()).unwrap();
    zip.start_file("top\\caf#.txt", zip::write::SimpleFileOptions::default()).unwrap();
    let bytes = zip.finish().unwrap().into_inner();
    // 0x82 is é in code page 437.
    let recoded = regex::bytes::Regex::new("caf#").unwrap().replace_all(&bytes, &b"caf\x82"[..]);
    std::fs::write(scene.cwd.join("w.zip"), recoded).unwrap();
    scene.ok("extract w.zip --to .");
    assert_eq!(scene.names(), "top top/café.txt w.zip");
}

#[test]
fn what_cannot_be_extracted_is_named() {
    let scene = Scene::new();
    scene.sh(r"echo text > plain; printf 'Rar!\032\007\001' > r; zip -qP pw locked.zip plain; seq 99999 > n; tar -czf whole.tgz n
        head -c 9000 whole.tgz > cut.tgz; mkdir s away; ln -s /etc s/out; tar -cf link.tar s; tar -cPf up.tar s/../plain
        rm s/out; touch s/a; tar -cf s.tar s; mkdir t; ln -s ../away t/s");
    let before = tree::read(&scene.cwd);
    for (archive, reason) in [
        ("plain", "no tar, zip or 7z archive"),
        ("r", "RAR"),
        ("locked.zip", "encrypted"),
        ("cut.tgz", "damaged or cut short"),
        ("link.tar", "outside the destination"),
        ("up.tar", "outside the destination"),
        ("s.tar", "t/s is a link"),
    ] {
        scene.refuses(&format!("extract {archive} --to t"), reason);
    }
    tree::assert_is(&scene.cwd, &before, "");
}

#[test]
fn an_archive_that_needs_more_than_the_free_space_is_refused() {
    let scene = Scene::new();
    scene.sh("mkdir disk; head -c 3M /dev/zero > big; tar -czf big.tgz big");
    let script = "mount -t tmpfs -o size=1m disk disk; echo mounted
        $0 --yes extract big.tgz --to disk/new || $0 --yes tar -xf big.tgz -C disk || ls disk";
    let output = scene.command("unshare").args(["-rm", "sh", "-ec", script]).arg(&scene.bin).output();
    let Some(output) = output.ok().filter(|it| it.stdout.starts_with(b"mounted")) else {
        return skip("no private mount can be made");
    };
    assert_eq!(output.stdout, b"mounted\n");
    assert_eq!(
        String::from_utf8_lossy(&output.stderr).matches("more than the 1.0 MiB that is free").count(),
        2
    );
}
