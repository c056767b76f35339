//! What a step will do, where that depends on more than the paths that it names. A pack works it
//! out, and the validator, the preview, the sandbox and undo act on it.

use crate::disk::Change;
use crate::git::{GitError, Layout, Outlook};
use crate::process::Stop;
use crate::site::Site;

/// One step, in the terms of what it acts on.
pub struct Forecast {
    /// The whole of it in one line.
    pub headline: String,
    pub rows: Vec<Row>,
    pub warnings: Vec<String>,
    pub subject: Subject,
}

/// A list in the preview, such as the files that are staged.
#[derive(PartialEq)]
pub struct Row {
    pub label: &'static str,
    pub tone: Tone,
    pub items: Vec<String>,
}

/// How much a row should catch the eye.
#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Fact,
    Change,
    Loss,
}

/// What a step acts on.
pub enum Subject {
    Repository(RepositoryChange),
    /// We send the signal ourselves, and start no program.
    Processes(Stop),
}

/// A change that git makes.
pub struct RepositoryChange {
    pub layout: Layout,
    /// Each working file that it may alter. The validator takes these for the step's effects.
    pub files: Vec<Change>,
    /// The full names of the branches whose reflogs go.
    pub ending: Vec<String>,
    /// The hooks and other programs that git will start. They cannot be confined.
    pub helpers: Vec<String>,
}

impl Forecast {
    pub fn repository(&self) -> Option<&RepositoryChange> {
        match &self.subject {
            Subject::Repository(change) => Some(change),
            Subject::Processes(_) => None,
        }
    }

    pub fn stop(&self) -> Option<&Stop> {
        match &self.subject {
            Subject::Processes(stop) => Some(stop),
            Subject::Repository(_) => None,
        }
    }
}

/// What the steps of one plan pass on to each other's forecasts.
#[derive(Default)]
pub struct Foresight {
    /// Whether a program that is asked about the present can be kept from writing.
    pub is_confined: bool,
    /// An earlier step changes files, and no forecast has taken that in.
    pub is_outdated: bool,
    outlook: Option<Outlook>,
}

impl Foresight {
    /// The repository around the site, as the earlier steps will leave it.
    pub fn repository(&mut self, site: &Site) -> Result<&mut Outlook, GitError> {
        match &mut self.outlook {
            Some(outlook) => Ok(outlook),
            unread => Ok(unread.insert(Outlook::read(&site.cwd, self.is_confined)?)),
        }
    }
}
