//! Weighs a reading by the words that it leaves unexplained.

use super::reading::Reading;
use super::sentence::Mask;
use crate::plan::{MAX_STAGES, Origin, Proposal};
use crate::registry::{Args, Fault, Risk};

pub struct Candidate {
    pub stages: Vec<Args>,
    pub leftover: Mask,
    pub is_doubtful: bool,
    pub writes: bool,
    /// How many words decided something.
    pub weight: u32,
    reasoning: Vec<(Mask, String)>,
    aside: Mask,
}

impl Candidate {
    pub fn new(reading: Reading) -> Option<Self> {
        let Reading { sentence, aside, taken, tolerated, stages, notes, strained, is_doubtful } = reading;
        let writes = stages.iter().any(|stage| stage.form.risk > Risk::Safe);
        // A question is never answered by changing something.
        let asking = if writes { sentence.meaning("ordering") } else { sentence.asking };
        let harmless = sentence.little | asking | sentence.meaning("here");
        let never = sentence.any_meaning(&["then"]) & !taken;
        let leftover = sentence.all() & !(taken | tolerated | harmless | aside) | never;
        let deciding = taken & !(sentence.little | sentence.asking | strained);
        let weight = 2 * deciding.count_ones() + u32::from(taken & sentence.asking != 0);
        let weight = weight.saturating_sub(if strained == 0 { 0 } else { 4 }).max(1);
        (1..=MAX_STAGES).contains(&stages.len()).then_some(Self {
            stages,
            leftover,
            is_doubtful,
            writes,
            weight,
            reasoning: notes,
            aside,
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
        if self.aside != 0 {
            proposal
                .warnings
                .push(format!("“{}” was taken for a remark, and changed nothing.", words(self.aside)));
        }
        Ok(proposal)
    }
}
