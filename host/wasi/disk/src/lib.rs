//! The imports, with the folders that the runtime grants. The runtime keeps each path inside them.

use satchel_io::{Entry, Error, Folder, Result, Sink, Source};
use satchel_wasi_imports::{Disk, Imports, export};
use std::{path::Path, rc::Rc};
use wasip2::filesystem::preopens::get_directories;
use wasip2::filesystem::types::{
    Descriptor, DescriptorFlags, DescriptorType, ErrorCode, OpenFlags, PathFlags,
};

type Component = Imports<Granted>;
export!(Component);

/// A folder at or below one that was granted.
struct Granted {
    root: Rc<Descriptor>,
    path: String,
}

impl Disk for Granted {
    fn folder(path: &str) -> Result<Box<dyn Folder>> {
        let inside = |(root, name): (Descriptor, String)| {
            let name = if name == "." { "" } else { name.trim_start_matches("./") };
            let rest = Path::new(path.trim_start_matches("./")).strip_prefix(name).ok()?;
            (!rest.has_root()).then(|| (root, format!("./{}", rest.display())))
        };
        let nearest = get_directories().into_iter().filter_map(inside).min_by_key(|it| it.1.len());
        let (root, path) = nearest.ok_or_else(|| failure(path, ErrorCode::NotPermitted))?;
        Ok(Box::new(Self { root: Rc::new(root), path }))
    }
}

impl Granted {
    fn locate(&self, path: &str) -> String {
        format!("{}/{path}", self.path.trim_end_matches('/'))
    }

    fn open_at(&self, path: &str, how: OpenFlags, access: DescriptorFlags) -> Result<Descriptor> {
        let opened = self.root.open_at(PathFlags::SYMLINK_FOLLOW, &self.locate(path), how, access);
        opened.map_err(|code| failure(path, code))
    }

    fn make_parents(&self, path: &str) {
        let full = self.locate(path);
        // Whatever else than an existing folder is in the way, creating the file will tell of it.
        for (end, _) in full.match_indices('/') {
            self.root.create_directory_at(&full[..end]).ok();
        }
    }
}

fn failure(path: &str, code: ErrorCode) -> Error {
    match code {
        ErrorCode::NoEntry | ErrorCode::NotDirectory | ErrorCode::IsDirectory => {
            Error::not_found(format!("There is no file {path}."))
        }
        ErrorCode::NotPermitted => {
            Error::forbidden(format!("{path} lies outside the folders that were granted (--dir)."))
        }
        code => Error::storage(format!("Cannot use {path}: {}.", code.name())),
    }
}

impl Folder for Granted {
    fn open(&self, path: &str) -> Result<Box<dyn Source>> {
        let file = self.open_at(path, OpenFlags::empty(), DescriptorFlags::READ)?;
        match file.stat().map_err(|code| failure(path, code))? {
            about if about.type_ == DescriptorType::RegularFile => {
                Ok(Box::new(File { file, size: about.size }))
            }
            _ => Err(failure(path, ErrorCode::NoEntry)),
        }
    }

    fn create(&self, path: &str) -> Result<Box<dyn Sink>> {
        self.make_parents(path);
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let staged = format!("{folder}.{:x}.tmp", wasip2::random::random::get_random_u64());
        let how = OpenFlags::CREATE | OpenFlags::EXCLUSIVE;
        let file = self.open_at(&staged, how, DescriptorFlags::WRITE)?;
        let (root, staged, path) = (Rc::clone(&self.root), self.locate(&staged), self.locate(path));
        Ok(Box::new(Staged { root, staged, path, file, size: 0 }))
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>> {
        let Ok(folder) = self.open_at(path, OpenFlags::DIRECTORY, DescriptorFlags::READ) else {
            return Ok(Vec::new());
        };
        let read = || {
            let (stream, mut entries) = (folder.read_directory()?, Vec::new());
            while let Some(entry) = stream.read_directory_entry()? {
                let is_folder = entry.type_ == DescriptorType::Directory;
                let size = folder.stat_at(PathFlags::empty(), &entry.name)?.size;
                entries.push(Entry { name: entry.name, is_folder, size });
            }
            entries.sort_by(|a, b| a.name.cmp(&b.name));
            Ok(entries)
        };
        read().map_err(|code| failure(path, code))
    }

    fn remove(&self, path: &str) -> Result<()> {
        let full = self.locate(path);
        let removed = match self.root.stat_at(PathFlags::empty(), &full) {
            Ok(about) if about.type_ == DescriptorType::Directory => {
                let inside = self.folder(path)?;
                inside.list("")?.iter().try_for_each(|entry| inside.remove(&entry.name))?;
                if path.is_empty() { Ok(()) } else { self.root.remove_directory_at(&full) }
            }
            Ok(_) => self.root.unlink_file_at(&full),
            Err(_) => Ok(()),
        };
        removed.map_err(|code| failure(path, code))
    }

    fn folder(&self, path: &str) -> Result<Box<dyn Folder>> {
        Ok(Box::new(Self { root: Rc::clone(&self.root), path: self.locate(path) }))
    }
}

struct File {
    file: Descriptor,
    size: u64,
}

impl Source for File {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < length {
            let read = self.file.read((length - bytes.len()) as u64, offset + bytes.len() as u64);
            match read.map_err(|code| failure("the file", code))?.0 {
                more if more.is_empty() => break,
                more => bytes.extend(more),
            }
        }
        Ok(bytes)
    }
}

/// A file that gets its name when it is finished.
struct Staged {
    root: Rc<Descriptor>,
    staged: String,
    path: String,
    file: Descriptor,
    size: u64,
}

impl Sink for Staged {
    fn write(&mut self, mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() {
            let count = self.file.write(bytes, self.size).map_err(|it| failure(&self.path, it))?;
            (bytes, self.size) = (&bytes[count as usize..], self.size + count);
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let renamed = self.root.rename_at(&self.staged, &self.root, &self.path);
        renamed.map_err(|code| failure(&self.path, code))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // After `finish` there is nothing to remove.
        self.root.unlink_file_at(&self.staged).ok();
    }
}
