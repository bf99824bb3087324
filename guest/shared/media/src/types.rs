//! The types that Satchel knows, each with its extensions, the usual one first.

macro_rules! types {
    ($($name:ident $mime_type:literal $extensions:literal,)*) => {
        $(#[doc = concat!("`", $mime_type, "`")] pub const $name: &str = $mime_type;)*
        pub(crate) const NAMED: &[(&str, &str)] = &[$(($name, $extensions),)*];
    };
}

/// Bytes of no known type.
pub const BINARY: &str = "application/octet-stream";
/// An OLE container that is no DOC, XLS, PPT or MSG. A password-protected DOCX, XLSX or PPTX is one.
pub const OLE: &str = "application/x-ole-storage";

types! {
    PDF "application/pdf" "pdf",

    DOCX "application/vnd.openxmlformats-officedocument.wordprocessingml.document" "docx docm dotx dotm",
    XLSX "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet" "xlsx xltx xltm",
    XLSM "application/vnd.ms-excel.sheet.macroenabled.12" "xlsm",
    XLSB "application/vnd.ms-excel.sheet.binary.macroenabled.12" "xlsb",
    PPTX "application/vnd.openxmlformats-officedocument.presentationml.presentation" "pptx pptm ppsx ppsm potx potm",
    DOC "application/msword" "doc",
    XLS "application/vnd.ms-excel" "xls xlt",
    XML_SPREADSHEET "application/vnd.ms-excel.spreadsheet+xml" "xmlss",
    PPT "application/vnd.ms-powerpoint" "ppt pps",
    ODT "application/vnd.oasis.opendocument.text" "odt ott",
    ODS "application/vnd.oasis.opendocument.spreadsheet" "ods ots",
    ODP "application/vnd.oasis.opendocument.presentation" "odp otp",
    RTF "application/rtf" "rtf",
    EPUB "application/epub+zip" "epub",

    TEXT "text/plain" "txt text log rst adoc org srt vtt",
    MARKDOWN "text/markdown" "md markdown mdown mdx qmd rmd",
    CSV "text/csv" "csv psv",
    TSV "text/tab-separated-values" "tsv tab",
    JSON "application/json" "json geojson jsonc json5 har",
    JSON_LINES "application/x-ndjson" "jsonl ndjson",
    YAML "application/yaml" "yaml yml",
    XML "application/xml" "xml xsd xsl xslt rss atom kml gpx plist xliff xlf",
    SVG "image/svg+xml" "svg",
    HTML "text/html" "html htm",
    XHTML "application/xhtml+xml" "xhtml xht",
    NOTEBOOK "application/x-ipynb+json" "ipynb",

    EML "message/rfc822" "eml mht mhtml",
    MBOX "application/mbox" "mbox",
    MSG "application/vnd.ms-outlook" "msg oft",

    ZIP "application/zip" "zip",
    TAR "application/x-tar" "tar",
    GZIP "application/gzip" "gz tgz svgz",
    SEVEN_ZIP "application/x-7z-compressed" "7z",
    RAR "application/vnd.rar" "rar",
    BZIP2 "application/x-bzip2" "bz2",
    XZ "application/x-xz" "xz",
    ZSTD "application/zstd" "zst",
    JAR "application/java-archive" "jar war",
    APK "application/vnd.android.package-archive" "apk",
    IWORK "application/vnd.apple.iwork" "pages numbers",

    JPEG "image/jpeg" "jpg jpeg jpe jfif",
    PNG "image/png" "png apng",
    GIF "image/gif" "gif",
    WEBP "image/webp" "webp",
    BMP "image/bmp" "bmp",
    TIFF "image/tiff" "tiff tif",
    HEIC "image/heic" "heic heif",
    AVIF "image/avif" "avif",
    JPEG_2000 "image/jp2" "jp2 jpx",
    JPEG_XL "image/jxl" "jxl",
    ICO "image/vnd.microsoft.icon" "ico",
    PSD "image/vnd.adobe.photoshop" "psd",
    EMF "image/emf" "emf",
    WMF "image/wmf" "wmf",

    MP3 "audio/mpeg" "mp3",
    M4A "audio/mp4" "m4a m4b",
    WAV "audio/wav" "wav",
    OGG "audio/ogg" "ogg oga opus",
    FLAC "audio/flac" "flac",
    AAC "audio/aac" "aac",
    WEBM_AUDIO "audio/webm" "weba",
    MP4 "video/mp4" "mp4 m4v",
    MOV "video/quicktime" "mov",
    WEBM "video/webm" "webm",
    MKV "video/x-matroska" "mkv",
    AVI "video/x-msvideo" "avi",

    SQLITE "application/vnd.sqlite3" "sqlite sqlite3",
    PARQUET "application/vnd.apache.parquet" "parquet",
    WASM "application/wasm" "wasm",
}

/// Types that no code refers to, known only so that a file is named for what it is.
pub(crate) const UNNAMED: &[(&str, &str)] = &[
    ("audio/aiff", "aiff aif"),
    ("audio/amr", "amr"),
    ("audio/x-ms-wma", "wma"),
    ("video/mpeg", "mpg mpeg"),
    ("video/3gpp", "3gp"),
    ("video/x-ms-wmv", "wmv"),
    ("font/ttf", "ttf"),
    ("font/otf", "otf"),
    ("font/woff2", "woff2"),
    ("text/calendar", "ics"),
    ("text/vcard", "vcf"),
];

/// The subtype, less its `x-`, names the language.
pub(crate) const SOURCE_CODE: &[(&str, &str)] = &[
    ("text/css", "css scss less"),
    ("text/javascript", "js mjs cjs jsx"),
    ("text/x-batch", "bat cmd"),
    ("text/x-c", "c h"),
    ("text/x-cpp", "cpp cc cxx hpp hh"),
    ("text/x-csharp", "cs"),
    ("text/x-dart", "dart"),
    ("text/x-diff", "diff patch"),
    ("text/x-dockerfile", "dockerfile containerfile"),
    ("text/x-elixir", "ex exs"),
    ("text/x-go", "go"),
    ("text/x-graphql", "graphql gql"),
    ("text/x-haskell", "hs"),
    ("text/x-hcl", "tf hcl"),
    ("text/x-ini", "ini cfg conf properties env"),
    ("text/x-java", "java"),
    ("text/x-julia", "jl"),
    ("text/x-kotlin", "kt kts"),
    ("text/x-latex", "tex sty bib"),
    ("text/x-lua", "lua"),
    ("text/x-makefile", "mk makefile"),
    ("text/x-perl", "pl pm"),
    ("text/x-php", "php"),
    ("text/x-powershell", "ps1"),
    ("text/x-protobuf", "proto"),
    ("text/x-python", "py pyi"),
    ("text/x-r", "r"),
    ("text/x-ruby", "rb gemfile rakefile"),
    ("text/x-rust", "rs"),
    ("text/x-scala", "scala"),
    ("text/x-sh", "sh bash zsh"),
    ("text/x-sql", "sql"),
    ("text/x-svelte", "svelte"),
    ("text/x-swift", "swift"),
    ("text/x-toml", "toml"),
    ("text/x-typescript", "ts tsx mts cts"),
    ("text/x-vue", "vue"),
    ("text/x-wit", "wit"),
    ("text/x-zig", "zig"),
];

/// Other names under which clients declare a type.
pub(crate) const ALIASES: &[(&str, &str)] = &[
    ("application/csv", CSV),
    ("application/javascript", "text/javascript"),
    ("application/jsonl", JSON_LINES),
    ("application/x-gzip", GZIP),
    ("application/x-pdf", PDF),
    ("application/x-yaml", YAML),
    ("application/x-zip-compressed", ZIP),
    ("audio/mp3", MP3),
    ("audio/x-m4a", M4A),
    ("audio/x-wav", WAV),
    ("image/heif", HEIC),
    ("image/jpg", JPEG),
    ("image/pjpeg", JPEG),
    ("image/x-ms-bmp", BMP),
    ("text/json", JSON),
    ("text/rtf", RTF),
    ("text/x-csv", CSV),
    ("text/x-markdown", MARKDOWN),
    ("text/xml", XML),
    ("text/yaml", YAML),
];
