//! `bonk8 export --studio`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Kind, Product, name_outside_files, web};
use crate::host::commands::lsp::real_name;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::guard::{Content, Guard};
use crate::host::storage::library::{Library, Origin};
use crate::host::storage::{companions, files, projects};
use crate::studio::{export, page};

pub fn make(game: Option<&Path>, out: &Path) -> Result<Product> {
    if !web::ends_in(out, &["html", "htm"]) {
        return Err(report::failure(format!("{} does not end in .html", out.display())));
    }
    let project = game.map(Project::of).transpose()?;
    Guard::new(project.iter().flat_map(|it| it.paths.clone())).allow("--studio", out, Content::Page)?;
    let (page, names) = match project {
        Some(project) => {
            let zip = page::zip_of(project.read()?, "").map_err(cannot("write", out))?;
            (page::studio_page(Some((&zip, &project.name(&project.cart)))), project.names())
        }
        None => (page::studio_page(None), Vec::new()),
    };
    Ok(Product { asker: "--studio", path: out.to_owned(), bytes: page.into_bytes(), kind: Kind::Page(names) })
}

/// The files that a game reads, and its tests. Nothing else in its folder goes into a page that may be published.
struct Project {
    cart: PathBuf,
    paths: BTreeSet<PathBuf>,
    /// The nearest folder that has them all.
    top: PathBuf,
}

impl Project {
    fn of(game: &Path) -> Result<Self> {
        let library = Library::new(Origin::File(game.to_owned()));
        if library.carts()?.first_name() != game.file_name().unwrap_or_default() {
            return Err(cannot("pack", game)("--studio takes a cart, and not a zip file or a playlist"));
        }
        companions::gather(game, &library, &[], export::opens_carts)?;
        let mut read = library.take_files_read();
        name_outside_files(game, &read);
        for folder in ["", "routes", "screens"].map(|name| game.with_file_name(projects::TESTS).join(name)) {
            let is_kept = |name: &String| {
                [".lua", ".txt", ".png"].iter().any(|ending| name.ends_with(ending))
                    && !(name.starts_with('.') || name.ends_with(".actual.png"))
            };
            read.extend(files::names_in(&folder).into_iter().filter(is_kept).map(|name| folder.join(name)));
        }
        // A linked file keeps the name by which the code knows it.
        let whole =
            |path: &Path| Path::new(&real_name(files::folder_of(path))).join(path.file_name().unwrap_or_default());
        let (cart, paths) =
            (whole(game), BTreeSet::from_iter(read.iter().filter(|it| it.is_file()).map(|it| whole(it))));
        let top = cart.ancestors().skip(1).find(|top| paths.iter().all(|path| path.starts_with(top)));
        let top = top.ok_or_else(|| cannot("pack", game)("its files are on several drives"))?.to_owned();
        Ok(Self { cart, paths, top })
    }

    fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.top).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    fn names(&self) -> Vec<String> {
        self.paths.iter().map(|path| self.name(path)).collect()
    }

    fn read(&self) -> Result<Vec<(String, Vec<u8>)>> {
        self.paths.iter().map(|path| Ok((self.name(path), files::read(path).map_err(cannot("read", path))?))).collect()
    }
}
