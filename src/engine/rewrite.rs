//! The one way in which whyrule changes a user's file.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::model::{Error, Result};

/// Replaces the file at `path` with `text` all at once. A link stays a link, and the mode and owner stay.
pub fn replace_file(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let real = match dunce::canonicalize(path) {
            Err(error) if path.is_symlink() => return Err(error),
            real => real.or_else(|_| std::path::absolute(path))?,
        };
        let folder = real.parent().unwrap_or(&real);
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        let former = fs::metadata(&real).ok();
        #[cfg(unix)]
        if former.is_none() {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let mut draft = builder.prefix(".whyrule-").tempfile_in(folder)?;
        draft.write_all(text.as_bytes())?;
        if let Some(former) = former {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, and only root has to.
                let _ = fchown(draft.as_file(), Some(former.uid()), Some(former.gid()));
            }
            draft.as_file().set_permissions(former.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&real)?;
        Ok(())
    };
    write().map_err(|error| Error::at(path, format!("cannot write the file: {error}")))
}
