//! One call into the `files` component. It gets a new instance, which costs some microseconds:
//! calls run side by side, and a trap spoils only its own.

use super::code::{self, Wasm};
use super::preprocessors::Listed;
use super::sandbox::Sandbox;
use super::stores::BodyHandle;
use super::wit::{author, batch, render, sql, types};
use super::wit::{
    blob_store, body, cells, control, extra_formats, journal, pages, prepare, preprocessor,
};
use super::{Watch, unloadable};
use crate::stores::{BlobStore, Journal, Workspace};
use crate::{Error, Options, Result, UploadSource, runs::Runs, worker::Alarm};
use std::io::Read;
use std::sync::{Arc, LazyLock};
use wasmtime::Store;
use wasmtime::component::{HasSelf, Instance, InstancePre, Linker, Resource};

static BUILT_IN: LazyLock<Result<Files>> = LazyLock::new(|| Files::link(&code::FILES));

/// What the imports of `files` are served from.
pub struct Services {
    pub workspace: Arc<dyn Workspace>,
    pub journal: Arc<dyn Journal>,
    pub blobs: Arc<dyn BlobStore>,
    pub preprocessors: Vec<Listed>,
    pub fonts: Vec<UploadSource>,
    pub settings: Options,
    pub max_memory: u64,
    /// For the members of one file. With 0, they are not converted in batches.
    pub threads: usize,
    pub runs: Arc<Runs>,
    pub alarm: Alarm,
}

/// The state of a `files` instance.
pub struct State {
    pub sandbox: Sandbox,
    pub services: Arc<Services>,
    /// The earliest time that this call asked to be woken at.
    pub wake_at: Option<u64>,
}

impl AsMut<Sandbox> for State {
    fn as_mut(&mut self) -> &mut Sandbox {
        &mut self.sandbox
    }
}

/// A worker woken during the call may have looked before the work was in the journal.
impl Drop for State {
    fn drop(&mut self) {
        if let Some(at) = self.wake_at {
            self.services.alarm.set(at);
        }
    }
}

impl types::Host for State {
    fn convert_error(&mut self, error: Error) -> wasmtime::Result<types::Error> {
        Ok(error.into())
    }
}

#[derive(Clone)]
pub struct Files(InstancePre<State>);

impl Files {
    pub fn built_in() -> Result<Self> {
        BUILT_IN.clone()
    }

    pub fn load(bytes: &[u8]) -> Result<Self> {
        Self::link(&Wasm::new(bytes))
    }

    fn link(wasm: &Wasm) -> Result<Self> {
        fn enter(state: &mut State) -> &mut State {
            Sandbox::enter(state);
            state
        }
        let component = wasm.load()?;
        let mut linker = Linker::new(component.engine());
        let mut link = || {
            Sandbox::add_to_linker(&mut linker)?;
            batch::add_to_linker::<_, HasSelf<State>>(&mut linker, enter)?;
            blob_store::add_to_linker::<_, HasSelf<State>>(&mut linker, enter)?;
            body::add_to_linker::<_, HasSelf<State>>(&mut linker, enter)?;
            control::add_to_linker::<_, HasSelf<State>>(&mut linker, enter)?;
            journal::add_to_linker::<_, HasSelf<State>>(&mut linker, enter)?;
            prepare::add_to_linker::<_, HasSelf<State>>(&mut linker, enter)?;
            pages::add_to_linker::<_, HasSelf<State>>(&mut linker, enter)?;
            cells::add_to_linker::<_, HasSelf<State>>(&mut linker, enter)?;
            extra_formats::add_to_linker::<_, HasSelf<State>>(&mut linker, enter)?;
            author::add_to_linker::<_, HasSelf<State>>(&mut linker, enter)?;
            sql::add_to_linker::<_, HasSelf<State>>(&mut linker, enter)?;
            render::add_to_linker::<_, HasSelf<State>>(&mut linker, enter)?;
            preprocessor::add_to_linker::<_, HasSelf<State>>(&mut linker, enter)?;
            linker.instantiate_pre(&component)
        };
        link().map(Self).map_err(unloadable)
    }

    /// Runs `work` on a new instance, and turns a trap into an error.
    pub fn call<T>(
        &self,
        services: &Arc<Services>,
        watch: Arc<Watch>,
        work: impl FnOnce(&mut Call) -> wasmtime::Result<T>,
    ) -> Result<T> {
        let mut sandbox = Sandbox::new(watch);
        sandbox.workspace = Some(Arc::clone(&services.workspace));
        let state = State { sandbox, services: Arc::clone(services), wake_at: None };
        let mut store = Sandbox::store(self.0.engine(), state);
        let answer = self.0.instantiate(&mut store).and_then(|instance| {
            work(&mut Call { store: &mut store, component: &self.0, instance })
        });
        answer.map_err(|trap| store.data_mut().sandbox.explain(trap))
    }
}

pub struct Call<'a> {
    pub store: &'a mut Store<State>,
    component: &'a InstancePre<State>,
    instance: Instance,
}

/// Gives `Call` a method that looks up each exported interface.
macro_rules! interfaces {
    ($($name:ident),*) => {
        impl Call<'_> {
            $(pub fn $name(&mut self) -> wasmtime::Result<super::exports::$name::Guest> {
                let indices = super::exports::$name::GuestIndices::new(self.component)?;
                indices.load(&mut *self.store, &self.instance)
            })*
        }
    };
}

interfaces!(
    ag_ui,
    blocks,
    cors,
    documents,
    leases,
    making,
    mcp,
    messages,
    models,
    pictures,
    pipeline,
    routes,
    spooling,
    store_contract,
    tools,
    transfer,
    uploads
);

impl Call<'_> {
    /// A handle on a source, a folder or a sink, to pass to an export.
    pub fn lend<T: Send + 'static>(&mut self, value: T) -> wasmtime::Result<Resource<T>> {
        Ok(self.store.data_mut().sandbox.table.push(value)?)
    }

    pub fn lend_body(
        &mut self,
        body: impl Read + Send + 'static,
    ) -> wasmtime::Result<Resource<BodyHandle>> {
        self.lend(Box::new(body) as BodyHandle)
    }

    /// What a handle that an export returned stands for.
    pub fn take<T: 'static>(&mut self, handle: Resource<T>) -> wasmtime::Result<T> {
        Ok(self.store.data_mut().sandbox.table.delete(handle)?)
    }
}
