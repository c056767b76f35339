//! Mounts that only one thread, and the programs that it starts, can see. They take root.

use std::path::PathBuf;
use std::process::Command;

use rustix::thread::{UnshareFlags, unshare_unsafe};

use crate::scene::{Scene, is_root};
use crate::support::skip;

/// Gives the calling thread mounts of its own, if it may have them.
pub fn go_private() -> bool {
    // SAFETY: the descriptors stay shared.
    is_root()
        && unsafe { unshare_unsafe(UnshareFlags::NEWNS) }.is_ok()
        && Command::new("mount").args(["--make-rprivate", "/"]).status().unwrap().success()
}

/// Runs a test that mounts something. Like those as another user, it is only for root.
pub fn privately(test: impl FnOnce() + Send) {
    let test = || match go_private() {
        true => test(),
        false if is_root() => skip("no private mount can be made"),
        false => {}
    };
    std::thread::scope(|scope| scope.spawn(test).join()).unwrap();
}

/// Mount points, which are unmounted in this order before their scene is removed.
pub struct Mounted(pub Vec<PathBuf>);

impl Mounted {
    /// Makes the project's folder `vol` a second mount of its own file system.
    pub fn bind(scene: &Scene) -> Self {
        scene.sh("mkdir vol ../store");
        scene.shell("mount --bind ../store vol");
        Self(vec![scene.cwd.join("vol")])
    }

    /// Makes all that the project holds the lower layer of an overlay, as an image is in a container.
    pub fn overlay(scene: &Scene) -> Self {
        // The temporary folder may be on an overlay itself, which cannot hold an upper layer.
        // The kernel fills in small holes as it copies a file up, so the lower layer has none.
        scene.shell(
            "cd ..; mkdir layers; mount -t tmpfs layers layers; cd layers
             cp -a --sparse=never ../project lower
             mkdir upper work; chown --reference=lower upper
             mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work,redirect_dir=nofollow overlay ../project",
        );
        Self(vec![scene.cwd.clone(), scene.base.join("layers")])
    }
}

impl Drop for Mounted {
    fn drop(&mut self) {
        self.0.iter().for_each(|top| drop(Command::new("umount").arg(top).output()));
    }
}
