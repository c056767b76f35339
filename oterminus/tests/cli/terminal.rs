//! A program on a pseudo-terminal.

use std::process::Command;

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::support::{BIN, World};

/// Only a failing test waits this long.
const PATIENCE_MS: u64 = 30_000;
/// The editor turns bracketed paste on each time that it is ready for keys.
const READY: &str = "\x1b[?2004h";

pub struct Terminal(PtySession);

impl Terminal {
    pub fn spawn(command: Command) -> Self {
        let terminal = Self(spawn_command(command, Some(PATIENCE_MS)).unwrap());
        terminal.resize(200);
        terminal
    }

    pub fn start(world: &World, args: &[&str]) -> Self {
        let mut command = world.program(BIN);
        command.args(args).env("NO_COLOR", "1");
        Self::spawn(command)
    }

    /// The REPL, at its first prompt.
    pub fn repl(world: &World) -> Self {
        let mut terminal = Self::start(world, &[]);
        terminal.prompt();
        terminal
    }

    pub fn resize(&self, columns: u16) {
        let size = Winsize { ws_row: 200, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
        tcsetwinsize(self.0.process().get_file_handle().unwrap(), size).unwrap();
    }

    pub fn keys(&mut self, keys: &str) -> &mut Self {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    pub fn enter(&mut self, line: &str) -> &mut Self {
        self.keys(line).keys("\r")
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.until(text);
        self
    }

    /// All that is printed before this text.
    #[track_caller]
    pub fn until(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    /// Waits for a new line to edit after this prompt, and gives all that came before it.
    #[track_caller]
    pub fn editing(&mut self, prompt: &str) -> String {
        self.until(READY) + &self.until(prompt)
    }

    #[track_caller]
    pub fn prompt(&mut self) -> String {
        self.editing("oterminus> ")
    }

    /// Waits for the end, and gives the exit code.
    #[track_caller]
    pub fn end(&mut self) -> i32 {
        self.0.exp_eof().unwrap();
        match self.0.process().wait().unwrap() {
            WaitStatus::Exited(_, code) => code,
            other => panic!("{other:?}"),
        }
    }

    #[track_caller]
    pub fn leave(&mut self) {
        assert_eq!(self.enter("exit").end(), 0);
    }
}
