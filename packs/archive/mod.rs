use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::*;
use crate::compression::Compression;
use crate::disk::Toolbox;

#[derive(Pack)]
#[pack(id = "archive", disabled_in(beginner))]
pub struct Archive;

/// List, extract and make archives, and compress files.
#[derive(Capability)]
#[capability(id = "archive_inspection", label = "Archive operations", pack = Archive)]
pub struct ArchiveInspection;

/// List, extract or make tar archives.
#[derive(Command)]
#[command(name = "tar", capability = ArchiveInspection, maturity = structured, bare_flags, custom)]
#[command(unset = "TAR_OPTIONS TAPE GZIP TAR_READER_OPTIONS TAR_WRITER_OPTIONS")]
#[refuses(
    "tar -xf old.tar.gz",
    "tar -tf old.tar.gz -I sh",
    "tar -xPf old.tar.gz -C out",
    "tar -czf all.tar.gz ."
)]
#[note(
    "Extraction needs `-C`, and every member is checked first. Path transforms, globs and broad sources are \
     refused."
)]
pub enum Tar {
    /// List what an archive holds.
    #[form(risk = safe, rows = "")]
    #[phrase(
        "list|content|inside|in|peek|inspect|contain|hold|show|has|have, {archive_path:.tar|.tar.gz|.tgz}"
    )]
    #[phrase("count, {archive_path:.tar|.tar.gz|.tgz}")]
    #[phrase(
        "without|not|no extract|unzip|decompress|open|untar, {archive_path:.tar|.tar.gz|.tgz}, \
         list|content|in|show"
    )]
    #[words("file member entry content inside archive tarball packed stored name compressed contain table")]
    #[example("what is inside old.tar.gz", "tar -tf old.tar.gz")]
    #[says("List what {archive_path} holds[{list?}][{gzip?}][{verbose?}, in detail]")]
    List {
        /// List the members.
        #[flag("-t", "--list", selects)]
        list: bool,
        /// It is compressed with gzip.
        #[flag("-z", "--gzip")]
        gzip: bool,
        /// Show modes, sizes and times.
        #[flag("-v", "--verbose")]
        #[cue("detail|verbose|size|permission")]
        verbose: bool,
        /// The archive.
        #[flag("-f", "--file", clusters)]
        archive_path: ReadPath,
    },
    /// Extract an archive into a folder.
    #[form(risk = write, sets_metadata, hardening = "--no-same-owner --no-same-permissions")]
    #[operation("extract_tar")]
    #[phrase(
        "extract|untar|restore|unzip|decompress .. {archive_path:.tar|.tar.gz|.tgz} .. \
         to|into|in|inside|under|at? {destination_path:folder}"
    )]
    #[phrase(
        "extract|untar|unzip|take_out|content_out|file_out|everything_out, \
         {archive_path:.tar|.tar.gz|.tgz}, to|into|in {destination_path:folder}"
    )]
    #[phrase("take .. out of {archive_path:.tar|.tar.gz|.tgz}, into|in {destination_path:folder}")]
    #[phrase("extract|untar|unzip, {archive_path:.tar|.tar.gz|.tgz}, here|in_place", destination_path = ".")]
    #[words("file content archive tarball everything put place out compressed overwrite")]
    #[example("extract old.tar.gz into out", "tar -xf old.tar.gz -C out")]
    #[example("tar -xzf old.tar.gz -C out")]
    Extract {
        /// Extract the members.
        #[flag("-x", "--extract", selects)]
        extract: bool,
        /// It is compressed with gzip.
        #[flag("-z", "--gzip")]
        gzip: bool,
        /// Name each member.
        #[flag("-v", "--verbose")]
        #[cue("verbose")]
        verbose: bool,
        /// The archive.
        #[flag("-f", "--file", clusters)]
        archive_path: TarPath,
        /// The folder to extract into, which must exist.
        #[flag("-C", "--directory", dangerous_targets = "system", ask = "Extract to where?")]
        destination_path: UnpackPath,
    },
    /// Make an archive.
    #[form(risk = write)]
    #[operation("create_tar_gz", "-z")]
    #[phrase(
        "create|pack|tar|archive|compress|backup|put|gzip|tarball, {archive_path:.tar.gz|.tgz}, \
         {source_paths:existing}, !extract, !copy, !move, !link, !rename",
        gzip
    )]
    #[phrase(
        "create|pack|tar|archive|backup|put|tarball, {archive_path:.tar}, {source_paths:existing}, \
         !extract, !copy, !move, !link, !rename"
    )]
    #[phrase(
        "tarball|tar|tar.gz|.tar.gz|tgz|.tgz, {source_paths:existing}, \
         create|pack|compress|up|archive|backup|want|need, !find, !list, !in",
        gzip,
        archive_path = "{source_paths}.tar.gz"
    )]
    #[phrase(
        "^ tar|tarball|archive|pack|compress up? {source_paths:folder}, !zip",
        gzip,
        archive_path = "{source_paths}.tar.gz"
    )]
    #[words(
        "create pack tar tarball tar.gz archive compress gzip backup named name file folder content contain \
         up single one new save together everything whole plain uncompressed out"
    )]
    #[example("make a tarball of src", "tar -czf src.tar.gz src")]
    Create {
        /// Make an archive.
        #[flag("-c", "--create", selects)]
        create: bool,
        /// Compress it with gzip.
        #[flag("-z", "--gzip")]
        gzip: bool,
        /// Name each member.
        #[flag("-v", "--verbose")]
        verbose: bool,
        /// The archive. One that exists is overwritten.
        #[flag("-f", "--file", clusters, ask = "What should the archive be called?")]
        archive_path: WritePath,
        /// What to put in it.
        #[operand(required, dangerous_targets = "system ~ . ..", ask = "Archive what?")]
        source_paths: Vec<PackPath>,
    },
}

impl Rules for Tar {
    /// GNU's `tar` reads `a:b` as a file on the host `a`. BusyBox's has no option against that.
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        let (Self::List { archive_path: ReadPath(path), .. }
        | Self::Extract { archive_path: TarPath(path), .. }
        | Self::Create { archive_path: WritePath(path), .. }) = self;
        if path.iter().next().is_some_and(|first| first.as_encoded_bytes().contains(&b':')) {
            *path = Path::new(".").join(&path);
        }
        Ok(())
    }

    /// BusyBox's `tar` may have to be told how an archive is compressed.
    fn hardening(&self, site: &Site) -> Result<Vec<OsString>, String> {
        let (Self::List { archive_path: ReadPath(path), gzip: false, .. }
        | Self::Extract { archive_path: TarPath(path), gzip: false, .. }) = self
        else {
            return Ok(Vec::new());
        };
        let origin = site.disk.origin(&site.disk.resolve(&site.cwd.join(path)));
        let origin = origin.filter(|_| Toolbox::behind("tar") == Some(Toolbox::BusyBox));
        let mut start = [0; 10];
        let read = origin.map(|origin| crate::disk::open_file(&origin)?.read_exact(&mut start));
        Ok(match read.and_then(Result::ok).and_then(|()| Compression::of(&start)) {
            Some(Compression::Gzip) => vec!["-z".into()],
            Some(Compression::Bzip2) => vec!["-j".into()],
            Some(Compression::Xz) => vec!["-J".into()],
            _ => Vec::new(),
        })
    }
}

/// List or extract zip archives.
#[derive(Command)]
#[command(name = "unzip", capability = ArchiveInspection, maturity = structured, custom)]
// In another locale it would spell names otherwise than the preview does.
#[command(unset = "UNZIP UNZIPOPT", env = "LC_ALL=C.UTF-8")]
#[refuses("unzip -q old.zip", "unzip -P secret old.zip -d out", "unzip old.zip -d /", "unzip '*.zip' -d out")]
#[note("Extraction needs `-d`, and every member is checked first. Passwords are refused.")]
pub enum Unzip {
    /// List what an archive holds.
    #[form(risk = safe, rows = "-qq")]
    #[phrase("list|content|inside|in|peek|inspect|contain|hold|show|has|have|count, {archive_path:.zip}")]
    #[phrase("without|not|no extract|unzip|decompress|open, {archive_path:.zip}, list|content|in|show")]
    #[words("file member entry content inside archive zip packed stored name compressed contain")]
    #[example("list the contents of old.zip", "unzip -l old.zip")]
    #[says("List what {archive_path} holds[{list?}]")]
    List {
        /// List the members.
        #[flag("-l", selects)]
        list: bool,
        /// Leave out the headings and the total.
        #[flag("-qq")]
        bare: bool,
        /// The archive.
        #[operand]
        archive_path: ReadPath,
    },
    /// Extract an archive into a folder.
    // `-o` keeps it from asking; the preview has already named each overwrite.
    #[form(risk = write, sets_metadata, hardening = "-o")]
    #[operation("extract_zip")]
    #[phrase(
        "extract|unzip|restore|decompress .. {archive_path:.zip} .. to|into|in|inside|under|at? \
         {destination_path:folder}"
    )]
    #[phrase(
        "extract|unzip|restore|decompress .. {archive_path:.zip} .. to|into|in|inside|under \
         {destination_path}"
    )]
    #[phrase("extract|unzip|decompress, {archive_path:.zip}, to|into|in {destination_path:folder}")]
    #[phrase(
        "extract|unzip|decompress, {archive_path:.zip}, to|into|in new? folder named? {destination_path:new}"
    )]
    #[phrase("take .. out of {archive_path:.zip}, into|in {destination_path:folder}")]
    #[phrase("extract|unzip|decompress, {archive_path:.zip}, here|in_place", destination_path = ".")]
    #[words("file content archive zip everything put place overwrite out new folder named compressed")]
    #[example("unzip old.zip into out", "unzip old.zip -d out")]
    Extract {
        /// Do not name each member.
        #[flag("-q")]
        quiet: bool,
        /// The archive.
        #[operand]
        archive_path: ZipPath,
        /// The folder to extract into. It is made if it is missing.
        #[flag("-d", parents, dangerous_targets = "system", ask = "Extract to where?")]
        destination_path: UnpackPath,
    },
}

impl Rules for Unzip {
    /// `unzip` reads its archive's name as a pattern, and tries it with an ending. The file that
    /// we check must be the one that it opens.
    fn settle(&mut self, site: &Site) -> Result<(), String> {
        let (Self::List { archive_path: ReadPath(path), .. }
        | Self::Extract { archive_path: ZipPath(path), .. }) = self;
        if path.to_string_lossy().contains(['*', '?', '[', '\\']) {
            return Err("`unzip` would read this name as a pattern. Rename the archive first.".into());
        }
        let mut names =
            [path.clone(), path.with_added_extension("zip"), path.with_added_extension("ZIP")].into_iter();
        if let Some(found) = names.find(|name| site.exists(name) && !site.is_folder(name)) {
            *path = found;
        }
        Ok(())
    }
}

/// Make a zip archive, or add to one.
#[derive(Command)]
#[command(name = "zip", capability = ArchiveInspection, risk = write, maturity = structured, custom)]
#[command(follows_links, sets_metadata, hardening = "-nw", unset = "ZIP ZIPOPT")]
#[operation("create_zip", "-r")]
#[phrase(
    "create|pack|zip|archive|compress|backup|put, {archive_path:.zip}, {source_paths:existing}, !extract, \
     !copy, !move, !link, !rename",
    recursive
)]
#[phrase("^ zip up? {source_paths:existing}, !file", recursive, archive_path = "{source_paths}.zip")]
#[phrase(
    "create|pack|compress|archive|backup|put|turn|want|need, zip|.zip, {source_paths:existing}, !find, !list",
    recursive,
    archive_path = "{source_paths}.zip"
)]
#[phrase("{source_paths:existing} .. zip it|that|them|up", recursive, archive_path = "{source_paths}.zip")]
#[words(
    "create pack zip archive compress backup named name file folder content contain up single one new save \
     together everything whole recursive email send share out"
)]
#[example("zip src into src.zip", "zip -r src.zip src")]
#[refuses("zip -e secret.zip notes.txt", "zip -m all.zip notes.txt", "zip -r all.zip /", "zip all.zip *.txt")]
#[note("Encryption, splitting, deleting the sources, globs and broad sources are refused.")]
pub struct Zip {
    /// Include folders with all that they hold.
    #[flag("-r", "--recurse-paths", recursive)]
    recursive: bool,
    /// Store links as links, not what they point to.
    #[flag("-y", "--symlinks", keeps_links)]
    symlinks: bool,
    /// Do not name each member.
    #[flag("-q", "--quiet")]
    quiet: bool,
    /// The archive.
    #[operand(ask = "What should the archive be called?")]
    archive_path: WritePath,
    /// What to put in it.
    #[operand(required, dangerous_targets = "system ~ . ..", ask = "Zip what?")]
    source_paths: Vec<PackPath>,
}

impl Rules for Zip {
    /// `zip` adds the ending to a name that has no dot.
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        let path = &mut self.archive_path.0;
        if path.file_name().is_some_and(|name| !name.as_encoded_bytes().contains(&b'.')) {
            path.set_extension("zip");
        }
        Ok(())
    }

    fn temporaries(&self) -> Option<&'static str> {
        Some("zi[!.][!.][!.][!.][!.][!.]")
    }
}

/// Compress files, replacing each with a `.gz`.
#[derive(Command)]
#[command(name = "gzip", capability = ArchiveInspection, risk = write, maturity = structured)]
#[command(sets_metadata, unset = "GZIP")]
#[command(custom)]
#[phrase("gzip|compress|gz, {paths:file}, !zip, !tar")]
#[words("gzip compress gz .gz using format file place save space copy create")]
#[example("compress app.log", "gzip app.log")]
#[refuses("gzip -r src", "gzip -S .x app.log")]
pub struct Gzip {
    /// Keep the original.
    #[flag("-k", "--keep", keeps_source)]
    #[cue("keep|retain|preserve|leave original|uncompressed|source file|one? intact|around|in_place|too?")]
    #[cue("without|not delete|lose|replace original")]
    keep: bool,
    /// Compress as far as possible.
    #[flag("-9", "--best")]
    #[cue("best|maximum|max compression?")]
    best: bool,
    /// Report the saving.
    #[flag("-v", "--verbose")]
    verbose: bool,
    /// The files.
    #[operand(required, ask = "Compress which file?")]
    paths: Vec<CompressPath>,
}

/// Decompress `.gz` files, replacing each with its content.
#[derive(Command)]
#[command(name = "gunzip", capability = ArchiveInspection, risk = write, maturity = structured)]
#[command(sets_metadata, unset = "GZIP")]
#[command(custom)]
#[phrase("gunzip|decompress|unzip|extract|ungzip, {paths:.gz}")]
#[phrase("gunzip|ungzip, {paths:.tar.gz}")]
#[words("gzip compressed file place where back")]
#[example("decompress old.log.gz", "gunzip old.log.gz")]
#[refuses("gunzip notes.txt", "gunzip -N old.log.gz")]
pub struct Gunzip {
    /// Keep the `.gz` file.
    #[flag("-k", "--keep", keeps_source)]
    #[cue("keep|retain|preserve|leave original|compressed|gz|.gz|archive file|one|copy? intact|around|too?")]
    keep: bool,
    /// The files.
    #[operand(required, ask = "Decompress which file?")]
    paths: Vec<DecompressPath>,
}

impl Rules for Gzip {
    fn successor(&self, input: &Path) -> Option<PathBuf> {
        Some(input.with_added_extension("gz"))
    }
}

impl Rules for Gunzip {
    fn successor(&self, input: &Path) -> Option<PathBuf> {
        Some(input.with_extension(if input.extension()? == "tgz" { "tar" } else { "" }))
    }
}
