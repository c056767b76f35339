//! Weighs a reading by the words that it leaves unexplained.

use super::reading::Reading;
use super::remarks::Remarks;
use super::words::Mask;
use super::{leftover, mood};
use crate::plan::{MAX_STAGES, Origin, Proposal};
use crate::registry::{Args, Fault, Field, Kind, Risk};

pub struct Candidate {
    pub stages: Vec<Args>,
    pub leftover: Mask,
    pub is_doubtful: bool,
    pub cause: Option<&'static str>,
    pub is_strained: bool,
    /// It passes over nothing but little words.
    pub uses_every_word: bool,
    pub writes: bool,
    /// How many words decided something.
    pub weight: u32,
    taken: Mask,
    reasoning: Vec<(Mask, String)>,
    /// Words that it passed over as remarks.
    remarks: Mask,
}

impl Candidate {
    pub fn new(reading: Reading) -> Option<Self> {
        (1..=MAX_STAGES).contains(&reading.stages.len()).then_some(())?;
        let writes = reading.stages.iter().any(|stage| stage.form.risk > Risk::Safe);
        let leftover = leftover::of(&reading, writes);
        let is_doubtful = reading.is_doubtful || mood::clashes(&reading, writes);
        let Reading { sentence, aside, taken, stages, notes, strained, cause, .. } = reading;
        let deciding = taken & !(sentence.little | sentence.asking | strained);
        let weight = 2 * deciding.count_ones() + u32::from(taken & sentence.asking != 0);
        let uses_every_word = sentence.all()
            & !(taken | aside | sentence.little | sentence.meaning("show|list|what|here"))
            == 0;
        let is_strained = strained != 0;
        let weight = weight.saturating_sub(is_strained.into()).max(1);
        Some(Self {
            stages,
            leftover,
            is_doubtful,
            cause,
            is_strained,
            uses_every_word,
            writes,
            weight,
            taken,
            reasoning: notes,
            remarks: aside,
        })
    }

    /// Excuses what is left over in remarks, if enough of the request has been understood.
    pub fn forgive(&mut self, remarks: &Remarks) {
        let forgiven = self.leftover
            & (remarks.forgiven | if self.writes || self.is_complete() { remarks.purpose } else { 0 });
        self.leftover &= !forgiven;
        self.remarks |= forgiven;
        // What is found only in a remark may be a scrap of it.
        let is_scrap = self.taken & !remarks.forgiven == 0 && forgiven.count_ones() > self.weight;
        self.is_doubtful |= self.remarks != 0 && self.weight < 2 && !self.is_strained || is_scrap;
    }

    /// Whether it has no room for a name or a text that the request might still hold.
    fn is_complete(&self) -> bool {
        self.stages.iter().all(|stage| {
            let is_open = |(at, field): (usize, &Field)| {
                field.kind().is_some_and(|kind| !matches!(kind, Kind::Number | Kind::Choice))
                    && !stage.is_set(at)
            };
            !stage.form.fields.iter().enumerate().any(is_open)
        })
    }

    pub fn is_whole(&self) -> bool {
        self.leftover == 0 && !self.is_doubtful
    }

    pub fn propose(&self, words: impl Fn(Mask) -> String) -> Result<Proposal, Fault> {
        let stages = self.stages.iter().cloned().map(Args::build).collect::<Result<_, _>>()?;
        let mut proposal = Proposal::new(Origin::Builtin, stages);
        let notes = self.reasoning.iter().filter(|(mask, _)| *mask != 0);
        proposal
            .reasoning
            .extend(notes.map(|(mask, arguments)| format!("“{}” gave `{arguments}`.", words(*mask))));
        if self.remarks != 0 {
            proposal
                .warnings
                .push(format!("“{}” was taken for a remark, and changed nothing.", words(self.remarks)));
        }
        Ok(proposal)
    }
}
