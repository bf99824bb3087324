//! The imports `prepare`, `pages` and `render`. Each call goes to a new instance of the converter
//! or the renderer, with handles of its own.

use super::wit::{pages, prepare, render, types};
use super::{Converter, SinkHandle, call::State, exports, sandbox::Sandbox};
use crate::{Result, UploadSource, Warning, options::Properties};
use wasmtime::{Store, component::Resource};

/// Calls `$call` of an interface that `$component` exports. Each of `$handle` is lent to it first.
macro_rules! forward {
    ($state:ident, $component:ident, $interface:ident, $options:ident, [$($handle:ident),*], $call:expr) => {{
        let component = Converter::$component()?;
        $(let $handle = $state.sandbox.table.get(&$handle)?.clone();)*
        component.run(&$state.sandbox.watch, $state.deadline(&$options), |store, instance| {
            let indices = exports::$interface::GuestIndices::new(component.component())?;
            let guest = indices.load(&mut *store, instance)?;
            $(let $handle = store.data_mut().table.push($handle)?;)*
            with(guest, store, $call)
        })??
    }};
}

/// Tells the compiler the types of a closure's parameters.
fn with<Guest, T>(
    guest: Guest,
    store: &mut Store<Sandbox>,
    call: impl FnOnce(Guest, &mut Store<Sandbox>) -> wasmtime::Result<Result<T, types::Error>>,
) -> wasmtime::Result<Result<T, types::Error>> {
    call(guest, store)
}

impl prepare::Host for State {
    fn inspect_pdf(
        &mut self,
        source: Resource<UploadSource>,
        options: Properties,
    ) -> Result<prepare::PdfInfo> {
        let exports::prepare::PdfInfo { pages, encrypted, damaged } =
            forward!(self, built_in, prepare, options, [source], |guest, store| {
                guest.call_inspect_pdf(store, source, &options)
            });
        Ok(prepare::PdfInfo { pages, encrypted, damaged })
    }

    fn cut_pdf(
        &mut self,
        source: Resource<UploadSource>,
        options: Properties,
        sink: Resource<SinkHandle>,
    ) -> Result<u32> {
        Ok(forward!(self, built_in, prepare, options, [source, sink], |guest, store| {
            guest.call_cut_pdf(store, source, &options, sink)
        }))
    }

    fn inspect_image(
        &mut self,
        source: Resource<UploadSource>,
        options: Properties,
    ) -> Result<prepare::ImageInfo> {
        Ok(image_info(forward!(self, built_in, prepare, options, [source], |guest, store| {
            guest.call_inspect_image(store, source, &options)
        })))
    }

    fn fit_image(
        &mut self,
        source: Resource<UploadSource>,
        prepare::ImageTarget { max_edge, max_bytes }: prepare::ImageTarget,
        options: Properties,
        sink: Resource<SinkHandle>,
    ) -> Result<prepare::ImageInfo> {
        let target = exports::prepare::ImageTarget { max_edge, max_bytes };
        Ok(image_info(forward!(
            self,
            built_in,
            prepare,
            options,
            [source, sink],
            |guest, store| { guest.call_fit_image(store, source, target, &options, sink) }
        )))
    }
}

fn image_info(info: exports::prepare::ImageInfo) -> prepare::ImageInfo {
    let exports::prepare::ImageInfo { mime_type, width, height, plain } = info;
    prepare::ImageInfo { mime_type, width, height, plain }
}

impl pages::Host for State {
    fn count_pages(&mut self, source: Resource<UploadSource>, options: Properties) -> Result<u32> {
        Ok(forward!(self, built_in, pages, options, [source], |guest, store| {
            guest.call_count_pages(store, source, &options)
        }))
    }

    fn cut_page(
        &mut self,
        source: Resource<UploadSource>,
        max_edge: u32,
        options: Properties,
        sink: Resource<SinkHandle>,
    ) -> Result<Vec<Warning>> {
        Ok(forward!(self, built_in, pages, options, [source, sink], |guest, store| {
            guest.call_cut_page(store, source, max_edge, &options, sink)
        }))
    }
}

impl render::Host for State {
    fn draw(
        &mut self,
        source: Resource<UploadSource>,
        fonts: Vec<Resource<UploadSource>>,
        max_edge: u32,
        max_bytes: u64,
        options: Properties,
        sink: Resource<SinkHandle>,
    ) -> Result<render::Drawing> {
        let given = fonts.into_iter().map(|font| self.sandbox.table.delete(font));
        let fonts = [given.collect::<Result<_, _>>()?, self.services.fonts.clone()].concat();
        let exports::render::Drawing { mime_type, width, height, warnings } =
            forward!(self, renderer, render, options, [source, sink], |guest, store| {
                let fonts = fonts.into_iter().map(|font| store.data_mut().table.push(font));
                let fonts: Vec<_> = fonts.collect::<Result<_, _>>()?;
                guest.call_draw(store, source, &fonts, max_edge, max_bytes, &options, sink)
            });
        Ok(render::Drawing { mime_type, width, height, warnings })
    }
}
