//! Runs a component that parses files. Each call gets a new instance, so one file can leave
//! nothing behind for the next.

use super::code::{self, Wasm};
use super::exports::{preprocessor, recognize};
use super::{Accelerator, Watch, sandbox::Sandbox, unloadable};
use crate::{Description, Job, Outcome, Result, clock};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use wasmtime::Store;
use wasmtime::component::{Component, Instance, InstancePre, Linker};

static BUILT_IN: LazyLock<Result<Converter>> = LazyLock::new(|| Converter::link(&code::CONVERTER));
static UNINTERRUPTIBLE: LazyLock<Result<Converter>> =
    LazyLock::new(|| Converter::link_code(&code::CONVERTER.load_uninterruptible()?));
static EXTRAS: LazyLock<Result<Converter>> = LazyLock::new(|| Converter::link(&code::EXTRAS));
static OCR: LazyLock<Result<Converter>> = LazyLock::new(|| Converter::link(&code::OCR));
static RENDERER: LazyLock<Result<Converter>> = LazyLock::new(|| Converter::link(&code::RENDERER));
static WORKBENCH: LazyLock<Result<Converter>> = LazyLock::new(|| Converter::link(&code::WORKBENCH));

static MAY_LEAVE_BEHIND: AtomicBool = AtomicBool::new(false);

/// Makes the built-in formats faster, for a program that ends soon, such as a command.
/// Call it before anything else of this crate.
///
/// They then run without wasmtime's interruption checks. Deadlines and cancellation still work, since
/// a conversion looks at them as it goes. But if a bug traps it in an endless loop, the call fails on
/// time while its thread stays busy until the program ends.
pub fn leave_stuck_conversions_behind() {
    MAY_LEAVE_BEHIND.store(true, Relaxed);
}

/// What asking a component about itself may take.
const DESCRIBE_MEMORY: u64 = 256 << 20;
const DESCRIBE_MS: u64 = 10_000;

#[derive(Clone)]
pub struct Converter(InstancePre<Sandbox>);

impl Converter {
    pub fn built_in() -> Result<Self> {
        BUILT_IN.clone()
    }

    /// The built-in one for work that is [supervised](super::supervisor::supervise).
    pub fn supervised() -> Result<Self> {
        if MAY_LEAVE_BEHIND.load(Relaxed) { UNINTERRUPTIBLE.clone() } else { Self::built_in() }
    }

    /// Like the three below, it is compiled at its first use, so plain conversion pays nothing.
    pub fn renderer() -> Result<Self> {
        RENDERER.clone()
    }

    pub fn workbench() -> Result<Self> {
        WORKBENCH.clone()
    }

    pub fn ocr() -> Result<Self> {
        OCR.clone()
    }

    pub fn extras() -> Result<Self> {
        EXTRAS.clone()
    }

    pub fn load(bytes: &[u8]) -> Result<Self> {
        Self::link(&Wasm::new(bytes))
    }

    fn link(wasm: &Wasm) -> Result<Self> {
        Self::link_code(&wasm.load()?)
    }

    fn link_code(component: &Component) -> Result<Self> {
        let mut linker = Linker::new(component.engine());
        Sandbox::add_to_linker(&mut linker).map_err(unloadable)?;
        linker.instantiate_pre(component).map(Self).map_err(unloadable)
    }

    pub fn describe(&self) -> Result<Vec<Description>> {
        let exports = preprocessor::GuestIndices::new(&self.0).map_err(unloadable)?;
        let watch = Watch::new(DESCRIBE_MEMORY, None);
        self.run(&watch, clock::now() + DESCRIBE_MS, |store, instance| {
            let guest = exports.load(&mut *store, instance)?;
            let all = guest.call_preprocessors(&mut *store)?;
            let describe = |each| {
                let preprocessor::Description { name, mime_types, roles } =
                    guest.preprocessor().call_describe(&mut *store, each)?;
                let roles = roles.iter().map(|role| role.as_str().into());
                Ok(Description::new(name, mime_types).roles(roles))
            };
            all.into_iter().map(describe).collect()
        })
    }

    /// Runs the preprocessor at `index` in the component's list.
    pub fn process(&self, index: usize, job: &Job) -> Result<Outcome> {
        let answer = self.run(&job.watch, job.deadline, |store, instance| {
            let guest = preprocessor::GuestIndices::new(&self.0)?.load(&mut *store, instance)?;
            let chosen = guest.call_preprocessors(&mut *store)?.into_iter().nth(index);
            let chosen = chosen.ok_or_else(|| wasmtime::format_err!("its list has changed"))?;
            let source = store.data_mut().table.push(job.source.clone())?;
            let folder = store.data_mut().table.push(Arc::clone(&job.folder))?;
            let (mime_type, context) = (&job.mime_type, &job.context);
            guest.preprocessor().call_process(store, chosen, source, mime_type, context, folder)
        })?;
        Ok(answer?.into())
    }

    /// Fails unless the models are among files of these names.
    pub fn describe_ocr(&self, names: &[String]) -> Result<Description> {
        let watch = Watch::new(DESCRIBE_MEMORY, None);
        let (recognize::Description { name, mime_types, roles }, checked) =
            self.run(&watch, clock::now() + DESCRIBE_MS, |store, instance| {
                let guest = recognize::GuestIndices::new(&self.0)?.load(&mut *store, instance)?;
                Ok((guest.call_describe(&mut *store)?, guest.call_check_models(store, names)?))
            })?;
        checked?;
        Ok(Description::new(name, mime_types).roles(roles.iter().map(|role| role.as_str().into())))
    }

    pub fn read_scan(&self, accelerator: &Arc<Accelerator>, job: &Job) -> Result<Outcome> {
        let answer = self.run(&job.watch, job.deadline, |store, instance| {
            let guest = recognize::GuestIndices::new(&self.0)?.load(&mut *store, instance)?;
            let Sandbox { table, accelerator: lent, .. } = store.data_mut();
            *lent = Some(Arc::clone(accelerator));
            let (source, folder) =
                (table.push(job.source.clone())?, table.push(Arc::clone(&job.folder))?);
            let models = accelerator.files.iter().map(|file| table.push(file.clone()));
            let (names, models) = (&accelerator.names, models.collect::<Result<Vec<_>, _>>()?);
            guest.call_read(store, source, &job.mime_type, names, &models, &job.context, folder)
        })?;
        Ok(answer?.into())
    }

    pub(super) fn component(&self) -> &InstancePre<Sandbox> {
        &self.0
    }

    pub(super) fn run<T>(
        &self,
        watch: &Arc<Watch>,
        deadline: u64,
        call: impl FnOnce(&mut Store<Sandbox>, &Instance) -> wasmtime::Result<T>,
    ) -> Result<T> {
        let mut sandbox = Sandbox::new(Arc::clone(watch));
        sandbox.deadline = Some(deadline);
        let mut store = Sandbox::store(self.0.engine(), sandbox);
        let answer = watch.while_parsing(|| {
            self.0.instantiate(&mut store).and_then(|made| call(&mut store, &made))
        });
        answer.map_err(|trap| store.data_mut().explain(trap))
    }
}
