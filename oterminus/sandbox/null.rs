//! Lets a program that may open no file for writing still open `/dev/null`, without which `lsof`
//! does not start. A filter cannot read a path, so the kernel asks us about each such call. We
//! never let one go ahead: it fails, or it gets a descriptor of ours.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::{self, MaybeUninit};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags,
};
use seccompiler::BpfProgram;

use super::syscalls::OPENS;

const NULL: &[u8; 10] = b"/dev/null\0";

/// Made before the fork. The child closes it, and a thread of ours then answers its calls.
pub struct Gate {
    filter: BpfProgram,
    /// Carries the filter's listener from the child to us.
    socket: UnixStream,
}

impl Gate {
    /// Starts the thread that answers, which ends when the program does.
    pub fn new(filter: BpfProgram) -> io::Result<Self> {
        let (ours, socket) = UnixStream::pair()?;
        let null = File::options().read(true).write(true).open("/dev/null")?;
        // Once it has ended, for whatever reason, every such call fails.
        std::thread::Builder::new().spawn(move || serve(&receive(&ours)?, &null))?;
        Ok(Self { filter, socket })
    }

    /// For the child, between fork and exec. It allocates nothing.
    pub fn close(&self) -> io::Result<()> {
        let listener = listen(&self.filter)?;
        let (fds, mut space) =
            ([listener.as_fd()], [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))]);
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&fds));
        net::sendmsg(&self.socket, &[IoSlice::new(&[0])], &mut control, SendFlags::NOSIGNAL)?;
        Ok(())
    }
}

/// Puts the calling thread under the filter, and gives its listener. It allocates nothing.
pub fn listen(filter: &BpfProgram) -> io::Result<OwnedFd> {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut().cast() };
    let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER);
    // SAFETY: the program outlives the call, which returns a descriptor that nothing else owns.
    unsafe {
        match libc::syscall(libc::SYS_seccomp, mode, flags, &program) {
            ..0 => Err(io::Error::last_os_error()),
            fd => Ok(OwnedFd::from_raw_fd(fd as _)),
        }
    }
}

fn receive(socket: &UnixStream) -> io::Result<OwnedFd> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    retry_on_intr(|| {
        net::recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::CMSG_CLOEXEC)
    })?;
    let listener = match control.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(mut fds)) => fds.next(),
        _ => None,
    };
    listener.ok_or(io::ErrorKind::UnexpectedEof.into())
}

fn serve(listener: &OwnedFd, null: &File) -> io::Result<()> {
    let fd = listener.as_raw_fd();
    loop {
        let mut waiting = [PollFd::new(listener, PollFlags::IN)];
        retry_on_intr(|| poll(&mut waiting, None))?;
        if !waiting[0].revents().contains(PollFlags::IN) {
            return Ok(());
        }
        // SAFETY: the kernel wants this structure zeroed, and each request gets the one that it
        // names. A request fails only if the caller has gone, or if a signal makes us look again.
        unsafe {
            let mut call: libc::seccomp_notif = mem::zeroed();
            if libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) < 0 {
                continue;
            }
            let (id, flags, srcfd) = (call.id, libc::SECCOMP_ADDFD_FLAG_SEND as u32, null.as_raw_fd() as u32);
            let grant = libc::seccomp_notif_addfd { id, flags, srcfd, newfd: 0, newfd_flags: 0 };
            if !opens_null(&call) || libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &grant) < 0 {
                let refusal = libc::seccomp_notif_resp { id, val: 0, error: -libc::EACCES, flags: 0 };
                libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_SEND, &refusal);
            }
        }
    }
}

fn opens_null(call: &libc::seccomp_notif) -> bool {
    let Some((_, flags_at)) = OPENS.iter().find(|(number, _)| *number == libc::c_long::from(call.data.nr))
    else {
        return false;
    };
    let (address, mut path) = (call.data.args[usize::from(*flags_at) - 1], [0; NULL.len()]);
    let memory = File::open(format!("/proc/{}/mem", call.pid));
    memory.and_then(|memory| memory.read_exact_at(&mut path, address)).is_ok() && path == *NULL
}
