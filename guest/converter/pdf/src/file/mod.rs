//! A PDF file, whose objects are read by range when they are asked for.

mod index;
mod load;
mod pages;
mod recover;
mod stream;
mod tree;
mod xref;

pub use pages::{PageEntry, Pages};
pub use stream::Codec;

use crate::cache::Cache;
use crate::crypt::Crypt;
use crate::syntax::{Dict, Id, Object};
use index::Index;
use load::ObjectStream;
use satchel_io::{BlockCache, Budget, Error, Limits, Options, Result, Source};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

const OBJECT_CACHE_BYTES: usize = 1 << 20;
/// Large, since the page tree, the outline and then the pages each go through all object streams.
const OBJECT_STREAM_CACHE_BYTES: usize = 10 << 20;
/// What it costs to look at one object, in units of the work budget.
const OBJECT_WORK: usize = 8;

/// Getters never fail. What is damaged reads as null; any other error (a limit, the deadline,
/// the store) is kept for [`check`](Self::check), and all objects read as null from then on.
pub struct Document<'a> {
    pub budget: &'a Budget<'a>,
    pub limits: &'a Limits,
    bytes: BlockCache<'a>,
    password: &'a str,
    index: RefCell<Index>,
    trailer: RefCell<Dict>,
    crypt: OnceCell<Crypt>,
    objects: Cache<Id, Object>,
    object_streams: Cache<Id, Rc<ObjectStream>>,
    /// The objects being loaded, each for the sake of the one before.
    loading: RefCell<Vec<Id>>,
    is_rebuilt: Cell<bool>,
    /// Whether a flaw was tolerated that a strict reader would refuse.
    is_irregular: Cell<bool>,
    losses: Cell<u32>,
    fatal_error: OnceCell<Error>,
}

impl<'a> Document<'a> {
    pub fn open(source: &'a dyn Source, options: &'a Options, budget: &'a Budget) -> Result<Self> {
        if source.size() == 0 {
            return Err(Error::corrupt("The PDF is empty."));
        }
        let document = Self {
            budget,
            limits: &options.limits,
            bytes: BlockCache::new(source),
            password: options.password.as_deref().unwrap_or_default(),
            index: RefCell::default(),
            trailer: RefCell::default(),
            crypt: OnceCell::new(),
            objects: Cache::new(OBJECT_CACHE_BYTES),
            object_streams: Cache::new(OBJECT_STREAM_CACHE_BYTES),
            loading: RefCell::default(),
            is_rebuilt: Cell::new(false),
            is_irregular: Cell::new(false),
            losses: Cell::new(0),
            fatal_error: OnceCell::new(),
        };
        let is_indexed = document.tolerate(document.read_xref()).is_some();
        if is_indexed {
            document.unlock()?;
        }
        if !is_indexed || document.get(&document.catalog(), "Pages").is_null() {
            document.check()?;
            document.rebuild()?;
        }
        document.check()?;
        Ok(document)
    }

    pub fn catalog(&self) -> Dict {
        let trailer = self.trailer.borrow().clone();
        self.dict(&trailer, "Root")
    }

    /// Whether a viewer must make the pages from an XFA form. Those in the file are placeholders.
    pub fn is_xfa_form(&self) -> bool {
        self.get(&self.catalog(), "NeedsRendering").bool() == Some(true)
    }

    pub fn is_encrypted(&self) -> bool {
        self.crypt.get().is_some()
    }

    /// Whether anything read so far needed a repair.
    pub fn is_damaged(&self) -> bool {
        self.is_rebuilt.get() || self.is_irregular.get() || self.losses.get() > 0
    }

    /// Whether the index had to be made anew from the objects.
    pub fn is_rebuilt(&self) -> bool {
        self.is_rebuilt.get()
    }

    /// How often something that was needed could not be read.
    pub fn losses(&self) -> u32 {
        self.losses.get()
    }

    pub fn note_loss(&self) {
        self.losses.set(self.losses.get().saturating_add(1));
    }

    /// Fails if anything but damage has gone wrong.
    pub fn check(&self) -> Result<()> {
        self.fatal_error.get().map_or(Ok(()), |error| Err(error.clone()))
    }

    /// Goes on past damage, and keeps any other error for [`check`](Self::check).
    pub fn tolerate<T>(&self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => return Some(value),
            Err(error) if error.is_damage() => self.is_irregular.set(true),
            Err(error) => _ = self.fatal_error.set(error),
        }
        None
    }

    /// Spends work, and tells whether to go on.
    pub fn spend(&self, work: usize) -> bool {
        self.fatal_error.get().is_none() && self.tolerate(self.budget.spend(work as u64)).is_some()
    }

    pub fn object(&self, id: Id) -> Object {
        if !self.spend(OBJECT_WORK) {
            return Object::Null;
        }
        self.objects.get(id).unwrap_or_else(|| self.load(id))
    }

    pub fn resolve(&self, object: &Object) -> Object {
        object.id().map_or_else(|| object.clone(), |id| self.object(id))
    }

    /// Resolves what cannot be done without, searching the file if the index lacks it.
    pub fn require(&self, object: &Object) -> Object {
        let found = self.resolve(object);
        if !found.is_null() || object.is_null() || self.is_rebuilt() || self.check().is_err() {
            return found;
        }
        self.tolerate(self.rebuild());
        self.resolve(object)
    }

    pub fn get(&self, dict: &Dict, key: impl AsRef<[u8]>) -> Object {
        self.resolve(dict.raw(key))
    }

    pub fn dict(&self, dict: &Dict, key: impl AsRef<[u8]>) -> Dict {
        self.get(dict, key).dict()
    }

    /// The items of an array, each resolved.
    pub fn items(&self, dict: &Dict, key: &str) -> Vec<Object> {
        self.get(dict, key).list().iter().map(|item| self.resolve(item)).collect()
    }

    /// The first numbers of an array.
    pub fn numbers<const N: usize>(&self, dict: &Dict, key: &str) -> Option<[f32; N]> {
        let array = self.get(dict, key);
        let mut numbers = [0.; N];
        for (number, item) in numbers.iter_mut().zip(array.array().get(..N)?) {
            *number = self.resolve(item).number()?;
        }
        Some(numbers)
    }

    /// Derives the key, if the trailer asks for one.
    fn unlock(&self) -> Result<()> {
        let trailer = self.trailer.borrow().clone();
        let encrypt = self.dict(&trailer, "Encrypt");
        if encrypt.is_empty() || self.is_encrypted() {
            return self.check();
        }
        let file_id = self.items(&trailer, "ID").into_iter().next().unwrap_or_default();
        let crypt = Crypt::new(self, &encrypt, file_id.bytes(), self.password);
        self.check()?;
        _ = self.crypt.set(crypt?);
        self.forget_objects();
        Ok(())
    }

    fn forget_objects(&self) {
        self.objects.clear();
        self.object_streams.clear();
    }
}
