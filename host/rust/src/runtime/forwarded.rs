//! The imports that another component serves. Each call goes to a new instance of that, with
//! handles of its own.

use super::wit::{author, cells, extra_formats, pages, prepare, render, sql, types};
use super::{
    Converter, SinkHandle, call::State, exports, sandbox::Sandbox, workspace::FolderHandle,
};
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

impl State {
    fn with_own_fonts(&mut self, given: Vec<Resource<UploadSource>>) -> Result<Vec<UploadSource>> {
        Ok([self.take_all(given)?, self.services.fonts.clone()].concat())
    }

    fn take_all(&mut self, sources: Vec<Resource<UploadSource>>) -> Result<Vec<UploadSource>> {
        sources.into_iter().map(|source| Ok(self.sandbox.table.delete(source)?)).collect()
    }
}

fn hand_over(
    store: &mut Store<Sandbox>,
    sources: Vec<UploadSource>,
) -> wasmtime::Result<Vec<Resource<UploadSource>>> {
    sources.into_iter().map(|source| Ok(store.data_mut().table.push(source)?)).collect()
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
        let fonts = self.with_own_fonts(fonts)?;
        let exports::render::Drawing { mime_type, width, height, scale, warnings } =
            forward!(self, renderer, render, options, [source, sink], |guest, store| {
                let fonts = hand_over(store, fonts)?;
                guest.call_draw(store, source, &fonts, max_edge, max_bytes, &options, sink)
            });
        Ok(render::Drawing { mime_type, width, height, scale, warnings })
    }
}

impl cells::Host for State {
    fn store_cells(
        &mut self,
        source: Resource<UploadSource>,
        mime_type: String,
        options: Properties,
        scratch: Resource<FolderHandle>,
        sink: Resource<SinkHandle>,
    ) -> Result<()> {
        forward!(self, built_in, cells, options, [source, scratch, sink], |guest, store| {
            guest.call_store_cells(store, source, &mime_type, &options, scratch, sink)
        });
        Ok(())
    }
}

impl extra_formats::Host for State {
    fn read(
        &mut self,
        source: Resource<UploadSource>,
        mime_type: String,
        context: Properties,
        folder: Resource<FolderHandle>,
    ) -> Result<types::Outcome> {
        Ok(forward!(self, extras, extra_formats, context, [source, folder], |guest, store| {
            guest.call_read(store, source, &mime_type, &context, folder)
        }))
    }

    fn store_cells(
        &mut self,
        source: Resource<UploadSource>,
        mime_type: String,
        options: Properties,
        scratch: Resource<FolderHandle>,
        sink: Resource<SinkHandle>,
    ) -> Result<()> {
        forward!(self, extras, extra_formats, options, [source, scratch, sink], |guest, store| {
            guest.call_store_cells(store, source, &mime_type, &options, scratch, sink)
        });
        Ok(())
    }
}

impl sql::Host for State {
    fn query(
        &mut self,
        statement: String,
        tables: Vec<sql::Table>,
        files: Vec<Resource<UploadSource>>,
        options: Properties,
        scratch: Resource<FolderHandle>,
    ) -> Result<sql::Answer> {
        let (tables, files) = (exported_tables(tables), self.take_all(files)?);
        let exports::sql::Answer { text, missing_table } =
            forward!(self, workbench, sql, options, [scratch], |guest, store| {
                let files = hand_over(store, files)?;
                guest.call_query(store, &statement, &tables, &files, &options, scratch)
            });
        Ok(sql::Answer { text, missing_table })
    }
}

impl author::Host for State {
    fn write_document(
        &mut self,
        markdown: String,
        mime_type: String,
        pictures: Vec<Resource<UploadSource>>,
        fonts: Vec<Resource<UploadSource>>,
        options: Properties,
        sink: Resource<SinkHandle>,
    ) -> Result<String> {
        let (pictures, fonts) = (self.take_all(pictures)?, self.with_own_fonts(fonts)?);
        Ok(forward!(self, workbench, author, options, [sink], |guest, store| {
            let (pictures, fonts) = (hand_over(store, pictures)?, hand_over(store, fonts)?);
            guest.call_write_document(
                store, &markdown, &mime_type, &pictures, &fonts, &options, sink,
            )
        }))
    }

    fn write_result(
        &mut self,
        statement: String,
        mime_type: String,
        tables: Vec<sql::Table>,
        files: Vec<Resource<UploadSource>>,
        options: Properties,
        scratch: Resource<FolderHandle>,
        sink: Resource<SinkHandle>,
    ) -> Result<sql::Answer> {
        let (tables, files) = (exported_tables(tables), self.take_all(files)?);
        let exports::sql::Answer { text, missing_table } =
            forward!(self, workbench, author, options, [scratch, sink], |guest, store| {
                let (files, kind) = (hand_over(store, files)?, &mime_type);
                guest.call_write_result(
                    store, &statement, kind, &tables, &files, &options, scratch, sink,
                )
            });
        Ok(sql::Answer { text, missing_table })
    }

    fn edit_pdf(
        &mut self,
        pages: Vec<author::Page>,
        fields: String,
        files: Vec<Resource<UploadSource>>,
        fonts: Vec<Resource<UploadSource>>,
        options: Properties,
        sink: Option<Resource<SinkHandle>>,
    ) -> Result<String> {
        let page =
            |author::Page { file, index, rotate }| exports::author::Page { file, index, rotate };
        let pages: Vec<_> = pages.into_iter().map(page).collect();
        let (files, fonts) = (self.take_all(files)?, self.with_own_fonts(fonts)?);
        let sink = sink.map(|sink| self.sandbox.table.get(&sink).cloned()).transpose()?;
        Ok(forward!(self, workbench, author, options, [], |guest, store| {
            let (files, fonts) = (hand_over(store, files)?, hand_over(store, fonts)?);
            let sink = sink.map(|sink| store.data_mut().table.push(sink)).transpose()?;
            guest.call_edit_pdf(store, &pages, &fields, &files, &fonts, &options, sink)
        }))
    }
}

fn exported_tables(tables: Vec<sql::Table>) -> Vec<exports::sql::Table> {
    tables
        .into_iter()
        .map(|sql::Table { name, index }| exports::sql::Table { name, index })
        .collect()
}
