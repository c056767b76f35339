//! All that an archive would write. It is refused if any member could land outside the folder that
//! it is extracted into.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::container::each_member;
use super::member::{
    Body, Extractor, Fault, Hazard, MAX_ALL_NAMES_BYTES, MAX_MEMBERS, MAX_NAME_BYTES, Member,
};
use crate::disk::{Type, descends};
use crate::watch::{Watch, Work};

/// The members by name, each folder before what it holds, whether or not the archive lists it. The
/// destination itself has the empty name. Of two members with one name, the later stands.
#[derive(Default)]
pub struct Index {
    /// Each with its place in the archive.
    pub members: BTreeMap<PathBuf, (usize, Member)>,
    /// The sum of their sizes.
    pub bytes: u64,
    count: usize,
    name_bytes: u64,
}

impl Index {
    /// Sizes are counted and not believed, and the count stops once it is past `room`.
    pub fn read(path: &Path, extractor: Extractor, room: u64, watch: &Watch) -> io::Result<Self> {
        let (mut index, meter) = (Self::default(), watch.meter(Work::Looking, None));
        let read = each_member(path, extractor, &mut |member, bytes| {
            meter.add(1)?;
            let mut rest = meter.reading(bytes).take((room - index.bytes).saturating_add(1));
            let bytes = if member.body == Body::File { io::copy(&mut rest, &mut io::sink())? } else { 0 };
            index.bytes += bytes;
            if index.bytes > room {
                Err(Fault::NoRoom(room).into())
            } else {
                index.add(Member { bytes, ..member })
            }
        });
        watch.check().and(read).map(|()| index)
    }

    /// The folder that holds all the rest, if there is one.
    pub fn top_folder(&self) -> Option<&Path> {
        let mut tops = self.members.iter().filter(|(name, _)| name.components().count() == 1);
        let (name, (_, member)) = tops.next()?;
        (member.body == Body::Folder && tops.next().is_none()).then_some(name)
    }

    fn add(&mut self, mut member: Member) -> io::Result<()> {
        self.check(&member)?;
        self.count += 1;
        member.name = member.name.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        if let Body::HardLink(target) = &mut member.body {
            *target = normal(target);
        }
        let (name, in_doubt) = (member.name.clone(), member.in_doubt.take());
        self.insert(member, &name)?;
        for above in name.ancestors().skip(1) {
            if self.members.get(above).is_some_and(|(_, known)| known.body == Body::Folder) {
                break;
            }
            self.insert(Member::new(above.into(), Body::Folder, None), &name)?;
        }
        if let Some((_, doubtful)) = in_doubt.as_ref().and_then(|start| self.members.get_mut(start)) {
            doubtful.in_doubt = in_doubt;
        }
        Ok(())
    }

    /// `cause` is the member that implies this one, or its own name.
    fn insert(&mut self, member: Member, cause: &Path) -> io::Result<()> {
        let kind = member.kind();
        self.name_bytes += member.name.as_os_str().len() as u64;
        match self.members.insert(member.name.clone(), (self.count - 1, member)) {
            Some((_, old)) if old.kind() != kind => Err(Hazard::Overlaps.of(cause)),
            _ if self.count.max(self.members.len() - 1) > MAX_MEMBERS => Err(Fault::TooMany.into()),
            _ if self.name_bytes > MAX_ALL_NAMES_BYTES => Err(Fault::LongNames.into()),
            _ => Ok(()),
        }
    }

    fn check(&self, member: &Member) -> io::Result<()> {
        let name = &member.name;
        if name.as_os_str().len() as u64 > MAX_NAME_BYTES {
            return Err(Fault::LongName.into());
        }
        let is_a_file = |name: &Path| self.members.get(name).is_some_and(|(_, it)| it.kind() == Type::File);
        let hazard = match &member.body {
            // Some zip programs list the top folder so.
            Body::Folder if name == Path::new("/") => return Ok(()),
            _ if !descends(name) => Hazard::Outside,
            Body::Folder => return Ok(()),
            _ if normal(name).as_os_str().is_empty() => Hazard::Malformed,
            Body::Special => Hazard::Special,
            Body::Link(_) if member.in_doubt.is_some() => Hazard::LinkInDoubt,
            Body::Link(target) if !stays_inside(name, target) => Hazard::LinkOutside(target.clone()),
            Body::HardLink(target) if !descends(target) || !is_a_file(&normal(target)) => {
                Hazard::StrayHardLink
            }
            _ => return Ok(()),
        };
        Err(hazard.of(name))
    }
}

/// After a step down, `..` could climb out through another link.
fn stays_inside(link: &Path, target: &Path) -> bool {
    let target = normal(target);
    let up = target.components().take_while(|part| *part == Component::ParentDir).count();
    descends(&target.components().skip(up).collect::<PathBuf>()) && up < normal(link).components().count()
}

fn normal(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
