//! Keeps a conversion from writing its small files one by one, since each write can be a request.

use crate::pack::{self, PACK};
use crate::{Context, Entry, Folder, Outcome, Result, Sink, SinkWriter, Source};
use crate::{File, SMALL_FILE_BYTES, flag, memory::MemorySource};
use std::cell::{Cell, RefCell};
use std::{collections::BTreeMap, ops::Deref, rc::Rc};

/// A pack costs as many requests as these members do.
const LOOSE_MEMBERS: usize = 4;
/// What holding a file takes besides its path and its bytes.
const OVERHEAD_BYTES: usize = 64;

/// Runs `convert` on a view of `folder`. Up to `room` bytes of its files are not written, but
/// returned. Further small members go to a [pack], if the context allows one.
pub fn gather<F: Deref<Target: Folder> + 'static>(
    folder: F,
    context: &Context,
    room: usize,
    convert: impl FnOnce(&dyn Folder) -> Result<Outcome>,
) -> Result<(Outcome, Vec<File>)> {
    let view = Rc::new(Gathered {
        folder,
        room: Cell::new(room),
        held: RefCell::default(),
        loose: Cell::new(if context.may_pack { LOOSE_MEMBERS } else { usize::MAX }),
        pack: RefCell::default(),
    });
    let mut outcome = convert(&view)?;
    if let Some(pack) = view.pack.take() {
        pack.finish()?;
        outcome.raise(flag::PACKED);
    }
    Ok((outcome, view.held.take().into_iter().collect()))
}

struct Gathered<F> {
    folder: F,
    room: Cell<usize>,
    held: RefCell<BTreeMap<String, Vec<u8>>>,
    /// How many more members stay out of the pack.
    loose: Cell<usize>,
    pack: RefCell<Option<SinkWriter>>,
}

/// No reader opens a member again, or lists what it has written.
impl<F: Deref<Target: Folder> + 'static> Folder for Rc<Gathered<F>> {
    fn open(&self, path: &str) -> Result<Box<dyn Source>> {
        match self.held.borrow().get(path) {
            Some(bytes) => Ok(Box::new(MemorySource::new(&bytes[..]))),
            None => self.folder.open(path),
        }
    }

    fn create(&self, path: &str) -> Result<Box<dyn Sink>> {
        let may_pack =
            pack::takes(path) && self.loose.replace(self.loose.get().saturating_sub(1)) == 0;
        if !may_pack && self.room.get() == 0 {
            return self.folder.create(path);
        }
        let (view, path) = (Rc::clone(self), path.into());
        Ok(Box::new(Pending { view, path, may_pack, bytes: Vec::new(), stored: None }))
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>> {
        self.folder.list(path)
    }

    fn remove(&self, path: &str) -> Result<()> {
        self.held.borrow_mut().remove(path).map_or_else(|| self.folder.remove(path), |_| Ok(()))
    }

    fn folder(&self, path: &str) -> Result<Box<dyn Folder>> {
        self.folder.folder(path)
    }
}

/// A file that stays in memory for as long as it may turn out small.
struct Pending<F> {
    view: Rc<Gathered<F>>,
    path: String,
    may_pack: bool,
    bytes: Vec<u8>,
    stored: Option<Box<dyn Sink>>,
}

impl<F: Deref<Target: Folder> + 'static> Sink for Pending<F> {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if let Some(stored) = &mut self.stored {
            return stored.write(bytes);
        }
        let max = self.view.room.get().max(if self.may_pack { SMALL_FILE_BYTES } else { 0 });
        if self.bytes.len() + bytes.len() <= max {
            self.bytes.extend_from_slice(bytes);
            return Ok(());
        }
        let stored = self.stored.insert(self.view.folder.create(&self.path)?);
        let earlier = std::mem::take(&mut self.bytes);
        [&earlier, bytes].iter().filter(|it| !it.is_empty()).try_for_each(|it| stored.write(it))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let Self { view, path, may_pack, bytes, stored } = *self;
        if let Some(stored) = stored {
            return stored.finish();
        }
        if let Some(room) = view.room.get().checked_sub(OVERHEAD_BYTES + path.len() + bytes.len()) {
            view.room.set(room);
            view.held.borrow_mut().insert(path, bytes);
            return Ok(());
        }
        if !may_pack || bytes.len() > SMALL_FILE_BYTES {
            return view.folder.write_file(&path, &bytes);
        }
        match &mut *view.pack.borrow_mut() {
            Some(file) => pack::put(file, &path, &bytes),
            none => {
                pack::put(none.insert(SinkWriter::new(view.folder.create(PACK)?)), &path, &bytes)
            }
        }
    }
}
