//! Making, copying, moving and linking.

use super::*;

/// Make folders.
#[derive(Command)]
#[command(name = "mkdir", capability = FilesystemMutation, risk = write, maturity = structured, custom)]
#[phrase("create|need|want, folder .. named {paths:new}, !file")]
#[phrase("create|new_folder .. folder? path|structure|tree|hierarchy? {paths:new}, folder, !file")]
#[phrase("create {paths:new} folder")]
#[phrase("need|want a|an new|empty? folder {paths:new}")]
#[phrase("need|want a|an new|empty? {paths:new} folder")]
#[phrase("mkdir for? {paths:new}")]
#[phrase("create {paths:./}")]
#[words(
    "new empty folder nested name path structure two three one_go at_once lack missing exist necessary \
     needed parent included too"
)]
#[example("make a folder called photos", "mkdir photos")]
#[example("mkdir -p build/cache")]
#[refuses("mkdir -m 4777 photos", "mkdir")]
pub struct Mkdir {
    /// Make missing parents, and accept a folder that exists.
    #[flag("-p", "--parents", parents)]
    #[cue(
        "including|with|create|plus|along_with? any|all? missing|necessary|needed|required? \
         parent|intermediate|between|nested folder?"
    )]
    #[cue("as|if|when|where needed|required|necessary|missing")]
    #[cue("if .. not .. exist|there")]
    #[cue("also|and|plus parent folder?")]
    parents: bool,
    /// Name each folder as it is made.
    #[flag("-v", "--verbose")]
    verbose: bool,
    /// The new folders.
    #[operand(required, alias = "path", ask = "What should the folder be called?")]
    paths: Vec<NewFolderPath>,
}

impl Rules for Mkdir {
    /// Without `-p`, a missing parent could only be an error.
    fn settle(&mut self, site: &Site) -> Result<(), String> {
        let planned: std::collections::HashSet<_> = self.paths.iter().map(|path| path.0.as_path()).collect();
        let mut parents = self.paths.iter().filter_map(|path| path.0.parent());
        self.parents |= parents.any(|parent| !site.exists(parent) && !planned.contains(parent));
        Ok(())
    }

    fn doubt(&self, said: &dyn Fn(&str) -> bool, _site: &Site) -> Option<String> {
        if self.paths.len() > 1 && said("a_folder|a_new_folder|a_directory") && !said("folders|each") {
            return Some("Are those several folders? For one, put its name in quotes.".into());
        }
        let is_one_of_several_words =
            matches!(&self.paths[..], [only] if only.0.to_string_lossy().contains(' '));
        (is_one_of_several_words && said("folders|directories") && !said("parent|missing"))
            .then(|| "Is that one folder? For several, put commas between their names.".into())
    }
}

/// Make empty files, or set the time of existing ones to now.
#[derive(Command)]
#[command(name = "touch", capability = FilesystemMutation, risk = write, maturity = structured)]
#[command(sets_metadata, custom)]
#[phrase("create|need|want, file .. named {paths:new}, !folder_named, !link, !copy, !find")]
#[phrase("create .. file {paths:new}, !link, !copy")]
#[phrase("create {paths:new} file, !files")]
#[phrase("create|need|want new|empty|blank|placeholder {paths:new}, !folder")]
#[phrase("create {paths:.*}")]
#[phrase("touch existing? {paths:path}")]
#[phrase("update|refresh|bump|reset|set|touch, timestamp|mtime|time|date, {paths:existing}")]
#[words(
    "new empty blank placeholder file text existing modified access now last name markdown two zero byte"
)]
#[example("create an empty file called ideas.md", "touch ideas.md")]
#[refuses("touch /", "touch -r notes.txt todo.txt")]
pub struct Touch {
    /// The files.
    #[operand(
        required,
        alias = "path",
        dangerous_targets = "system ~ . ..",
        ask = "What should the file be called?"
    )]
    paths: Vec<TouchPath>,
}

impl Rules for Touch {
    fn doubt(&self, said: &dyn Fn(&str) -> bool, site: &Site) -> Option<String> {
        let mut new = self.paths.iter().filter(|path| !site.exists(&path.0));
        if said("text_file|markdown") && new.clone().any(|path| !path.0.to_string_lossy().contains('.')) {
            return Some("That name has no extension. If it should, give the whole name.".into());
        }
        let here = new.find_map(|path| path.0.file_name().filter(|name| site.exists(name)))?;
        (said("add") && !said("new|empty")).then(|| {
            format!("Is {} to be copied there, or moved? This would make an empty one.", site.name(here))
        })
    }
}

/// Copy files or folders.
#[derive(Command)]
#[command(name = "cp", capability = FilesystemMutation, risk = write, maturity = structured, custom)]
#[phrase(
    "copy|backup of|from? complete|full? {sources} and_all|and_everything|with_all|and_its|with|including? \
     of? content|inside|in_it? over|across? to|into|in|inside|inside_of|under {destination}"
)]
#[phrase("copy|backup .. {sources} .. as|named {destination:sibling}")]
#[phrase("copy|backup {sources} {destination}, !and, !to|into")]
#[phrase("save {sources} as {destination:sibling}")]
#[phrase("create {destination:new} as? copy? of|from {sources:file}, !zip, !archive, !link")]
#[phrase("copy|backup to|into {destination:folder} .. {sources}")]
#[phrase("put|place|make|create in|into {destination:folder} copy of {sources}")]
#[phrase("backup of? {sources}, !to, !into, !as, !named", destination = "{sources}.bak")]
#[phrase("{sources} .. copy it|them to|into|in {destination:folder}")]
#[phrase("^ copy {sources}")]
#[phrase("^ opener? create copy of {sources} $")]
#[phrase("copy of? {sources} .. to|into|in {destination:folder}")]
#[words(
    "create put place save keep copy backup new name whole content everything original file folder want \
     need drop recursive spare extra second safety another exact identical leave intact untouched stay \
     remain there placed saved"
)]
#[example("copy notes.txt to docs", "cp notes.txt docs")]
#[example("cp -r src src-old")]
#[refuses("cp --target-directory=/ notes.txt", "cp notes.txt")]
pub struct Cp {
    /// Copy folders with all that they hold.
    #[flag("-R", "-r", "--recursive", recursive)]
    #[cue("recursive")]
    recursive: bool,
    /// Copy folders, and keep modes, times and links.
    #[flag("-a", "--archive", recursive, sets_metadata)]
    archive: bool,
    /// Keep modes and times.
    #[flag("-p", sets_metadata)]
    #[cue(
        "preserve|keep|retain permission|timestamp|attribute|metadata|mode|time|date and? \
         permission|timestamp|owner|mode?"
    )]
    preserve: bool,
    /// Name each file as it is copied.
    #[flag("-v", "--verbose")]
    verbose: bool,
    /// Never overwrite.
    #[flag("-n", "--no-clobber", no_clobber)]
    #[cue("without|not|no|never overwrite|clobber|replace anything|existing? file?")]
    no_clobber: bool,
    /// What to copy.
    #[operand(required, alias = "source", ask = "Copy what?")]
    sources: Vec<CopyPath>,
    /// The new file, or the folder to copy into.
    #[operand(ask = "Copy to where?")]
    destination: DestinationPath,
}

impl Rules for Cp {
    fn settle(&mut self, site: &Site) -> Result<(), String> {
        // Without `-R`, a folder could only be an error. The preview shows the added flag.
        self.recursive |= !self.archive && self.sources.iter().any(|source| site.is_folder(&source.0));
        if site.platform == Platform::Darwin {
            // There `a/` means the contents of `a`, which `a/.` means everywhere.
            for source in
                self.sources.iter_mut().filter(|it| it.0.as_os_str().as_encoded_bytes().ends_with(b"/"))
            {
                source.0.push(".");
            }
        }
        Ok(())
    }
}

/// Move or rename files and folders.
#[derive(Command)]
#[command(name = "mv", capability = FilesystemMutation, risk = write, maturity = structured, sets_metadata)]
#[phrase(
    "move|put|place|bring|send|stick|drop|throw|file {sources} over|up|back|down|out|away? \
     to|into|in|inside|under {destination}, !copy, !zip, !archive, !link"
)]
#[phrase("put|move {sources} on|onto {destination:folder}")]
#[phrase("move {sources} .. and to|into {destination:folder}")]
#[phrase("move|bring {sources} up|over? {destination:folder}")]
#[phrase("move to|into {destination:folder} .. {sources}")]
#[phrase(
    "rename {sources} .. to|as|into|in|by|named {destination:sibling}, \
     !to|into|in all? lowercase|uppercase|lower_case|upper_case|title_case"
)]
#[phrase("rename {sources} {destination:sibling}")]
#[phrase("change|give|set, name|filename, {sources} .. to|as|into|name {destination:sibling}")]
#[phrase("{sources} should|must|needs_to|to be named|renamed to? {destination:sibling}")]
#[phrase("call {sources} {destination:sibling} instead")]
#[phrase("{sources} belong in|inside|under {destination:folder}")]
#[phrase(
    "{sources} .. move|put|place it|them to|into|in {destination:folder}, !copy, !zip, !archive, !extract, \
     !content"
)]
#[phrase("{sources} .. rename|call it to|as? {destination:sibling}, !copy, !zip, !archive, !link")]
#[phrase("^ move|rename {sources}")]
#[words("file folder new name instead whole so belong move take")]
#[example("rename notes.txt to ideas.txt", "mv notes.txt ideas.txt")]
#[example("move notes.txt into docs", "mv notes.txt docs")]
#[refuses("mv ~ elsewhere", "mv -t docs notes.txt")]
pub struct Mv {
    /// Name each file as it is moved.
    #[flag("-v", "--verbose")]
    verbose: bool,
    /// Never overwrite.
    #[flag("-n", "--no-clobber", no_clobber)]
    #[cue("without|not|no|never overwrite|clobber|replace anything|existing? file?")]
    no_clobber: bool,
    /// What to move.
    #[operand(required, alias = "source", dangerous_targets = "system ~ . ..", ask = "Move what?")]
    sources: Vec<MovePath>,
    /// The new name, or the folder to move into.
    #[operand(ask = "Move to where?")]
    destination: DestinationPath,
}

/// Make a link to a file or folder.
#[derive(Command)]
#[command(name = "ln", capability = FilesystemMutation, risk = write, maturity = structured, custom)]
#[phrase(
    "link named|at? {link:new} .. to|at|for|target {target:existing}, !hard, !hardlink, !find",
    symbolic
)]
#[phrase("link to|for|of? {target:existing} .. as|named|at|to {link:new}, !hard, !hardlink, !find", symbolic)]
#[phrase("link .. to|for|at {target:existing} .. as|named {link:new}, !hard, !hardlink, !find", symbolic)]
#[phrase("link to|for? {target:existing} in|into|inside {link:folder}, create|put|symlink, !hard", symbolic)]
#[phrase("create {link:new} .. link .. to|at|for {target:existing}, !hard, !hardlink", symbolic)]
#[phrase("hard_link|hardlink named? {link:new} .. to|for|of {target:existing}")]
#[phrase("hard_link|hardlink to|for|of? {target:existing} .. as|named|at|to {link:new}")]
#[words("create new point soft symbolic name refer lead go need want put file")]
#[example("create a symlink called current pointing to src", "ln -s src current")]
#[refuses("ln -sf notes.txt todo.txt")]
pub struct Ln {
    /// Make a symbolic link, not a hard one.
    #[flag("-s", "--symbolic", symbolic)]
    symbolic: bool,
    /// What the link points to.
    #[operand(ask = "Link to what?")]
    target: LinkPath,
    /// The link's name, or the folder to put it in.
    #[operand(ask = "What should the link be called?")]
    link: DestinationPath,
}

impl Rules for Ln {
    /// A symbolic link is read from its own folder. A target that exists only from here would
    /// dangle, so it is spelled in full.
    fn settle(&mut self, site: &Site) -> Result<(), String> {
        let link = site.cwd.join(&self.link.0);
        let folder = if site.is_folder(&link) { &link } else { link.parent().unwrap_or(&link) };
        if self.symbolic && !site.exists(folder.join(&self.target.0)) && site.exists(&self.target.0) {
            self.target.0 = site.cwd.join(&self.target.0);
        }
        Ok(())
    }
}

/// Remove folders that are empty.
#[derive(Command)]
#[command(name = "rmdir", capability = FilesystemMutation, risk = write, maturity = structured)]
#[phrase("delete|rmdir|drop, empty, {paths:folder}, !file, !in, !under, !all, !out")]
#[phrase("rmdir {paths:path}")]
#[words("folder unused since because if now")]
#[example("remove the empty folder out", "rmdir out")]
#[refuses("rmdir -p out")]
pub struct Rmdir {
    /// The folders. One that holds anything stays.
    #[operand(required, dangerous_targets = "system ~ . ..")]
    paths: Vec<EmptyFolderPath>,
}
