PRAGMA page_size = 1024;
PRAGMA user_version = 1;
CREATE TABLE logs (
        session TEXT NOT NULL, name TEXT NOT NULL,
        version INTEGER NOT NULL, tag TEXT NOT NULL, due_at INTEGER,
        PRIMARY KEY (session, name)
    ) WITHOUT ROWID;
INSERT INTO logs VALUES ('kept','.blob.2717e935233f80419a97f47e484f96aa7cf2edfe646c38a954f29c60de499581',1,'holders',null);
INSERT INTO logs VALUES ('kept','.blob.80c6839a01f83c26de0a772d0be0a2b919b685317bcaa16fc9e1896477aa4715',1,'holders',null);
INSERT INTO logs VALUES ('kept','.key.200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e',1,'holders',null);
INSERT INTO logs VALUES ('kept','.session',1,'session',null);
INSERT INTO logs VALUES ('kept','.usage',15,'usage',null);
INSERT INTO logs VALUES ('kept','01a2d527-d53e-7000-92f2-a12cc5f202c2',4,'pending',null);
INSERT INTO logs VALUES ('kept','01a2d527-d555-7000-998d-d86ba4107fae',4,'pending',null);
INSERT INTO logs VALUES ('kept','01a2d527-d564-7000-b287-627ba5284438',4,'pending',null);
INSERT INTO logs VALUES ('kept','01a2d527-d572-7000-8935-4b66d513d866',5,'used',null);
INSERT INTO logs VALUES ('kept','01a2d527-d57b-7000-b1c7-218e647f7388',6,'pending',null);
INSERT INTO logs VALUES ('kept','01a2d527-d5a0-7000-afe5-a5ca1c8f8481',6,'hidden',null);
INSERT INTO logs VALUES ('kept','01a2d527-d5ab-7000-9ea2-285f7020a195',4,'pending',null);
INSERT INTO logs VALUES ('kept','01a2d527-d5e3-7000-adcc-1965ee29ae1e',3,'in-parts',4952472487405);
INSERT INTO logs VALUES ('kept','01a2d527-d6c0-7000-973d-242261edde1d',2,'pending',1798872487621);
CREATE INDEX logs_by_tag ON logs (session, tag, name);
CREATE INDEX logs_by_due ON logs (due_at) WHERE due_at IS NOT NULL;
CREATE TABLE events (
        session TEXT NOT NULL, name TEXT NOT NULL, version INTEGER NOT NULL, place INTEGER NOT NULL,
        padding BLOB NOT NULL DEFAULT (zeroblob(230)), event TEXT NOT NULL,
        PRIMARY KEY (session, name, version, place)
    ) WITHOUT ROWID;
INSERT INTO events VALUES ('kept','.blob.2717e935233f80419a97f47e484f96aa7cf2edfe646c38a954f29c60de499581',1,0,zeroblob(230),'{"v":1,"uploadId":"01a2d527-d5e3-7000-adcc-1965ee29ae1e"}');
INSERT INTO events VALUES ('kept','.blob.80c6839a01f83c26de0a772d0be0a2b919b685317bcaa16fc9e1896477aa4715',1,0,zeroblob(230),'{"v":1,"uploadId":"01a2d527-d57b-7000-b1c7-218e647f7388"}');
INSERT INTO events VALUES ('kept','.key.200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e',1,0,zeroblob(230),'{"v":1,"uploadId":"01a2d527-d5ab-7000-9ea2-285f7020a195"}');
INSERT INTO events VALUES ('kept','.session',1,0,zeroblob(230),'{"v":1,"type":"open","epoch":"3b11a873d76dd11c"}');
INSERT INTO events VALUES ('kept','.usage',15,0,zeroblob(230),'{"v":1,"bytes":5244025}');
INSERT INTO events VALUES ('kept','01a2d527-d53e-7000-92f2-a12cc5f202c2',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798872487230,"expiresAt":4952472487230,"filename":"report.pdf","originalName":"report.pdf","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2d527-d53e-7000-92f2-a12cc5f202c2',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798872487234,"size":564,"sha256":"cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486","mimeType":"application/pdf"}');
INSERT INTO events VALUES ('kept','01a2d527-d53e-7000-92f2-a12cc5f202c2',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2d527-d53e-7000-92f2-a12cc5f202c2',4,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":33,"role":"content"}]}');
INSERT INTO events VALUES ('kept','01a2d527-d53e-7000-92f2-a12cc5f202c2',4,1,zeroblob(230),'{"v":1,"type":"finished","at":1798872487237,"report":{"extractedContent":"<!-- page 1 -->\n\nStill readable.","capabilities":{"text":true,"pagesProcessed":1},"warnings":[],"pages":1}}');
INSERT INTO events VALUES ('kept','01a2d527-d555-7000-998d-d86ba4107fae',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798872487253,"expiresAt":4952472487253,"filename":"bundle.zip","originalName":"bundle.zip","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2d527-d555-7000-998d-d86ba4107fae',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798872487254,"size":214,"sha256":"ae2c6a4adf0ac5e2b03cceebbd2bc14ae0976e9e62c59da696143c4b883401f6","mimeType":"application/zip"}');
INSERT INTO events VALUES ('kept','01a2d527-d555-7000-998d-d86ba4107fae',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2d527-d555-7000-998d-d86ba4107fae',4,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":149,"role":"content"},{"path":"members/a.csv","mimeType":"text/csv","size":8,"role":"member"},{"path":"members/b.pdf","mimeType":"application/pdf","size":8,"role":"member"},{"path":"converted/members/a.csv/content.md","mimeType":"text/markdown","size":34,"role":"member-content"}]}');
INSERT INTO events VALUES ('kept','01a2d527-d555-7000-998d-d86ba4107fae',4,1,zeroblob(230),'{"v":1,"type":"finished","at":1798872487262,"report":{"extractedContent":"- a.csv (8B): [converted](converted/members/a.csv/content.md)\n- b.pdf (8B): not converted (corrupt). The PDF is damaged: no page of it can be found.","capabilities":{"text":true,"truncated":true},"warnings":[{"code":"member-failed","message":"b.pdf: The PDF is damaged: no page of it can be found."}],"pages":null}}');
INSERT INTO events VALUES ('kept','01a2d527-d564-7000-b287-627ba5284438',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798872487268,"expiresAt":4952472487268,"filename":"cut.pdf","originalName":"cut.pdf","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2d527-d564-7000-b287-627ba5284438',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798872487273,"size":9,"sha256":"0716f9264c9fe19f5d7455276107f3ddcc1d3497f63d60689a73558ae8a1bf5e","mimeType":"application/pdf"}');
INSERT INTO events VALUES ('kept','01a2d527-d564-7000-b287-627ba5284438',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2d527-d564-7000-b287-627ba5284438',4,0,zeroblob(230),'{"v":1,"type":"failed","at":1798872487275,"error":{"code":"corrupt","message":"The PDF is damaged: no page of it can be found."}}');
INSERT INTO events VALUES ('kept','01a2d527-d572-7000-8935-4b66d513d866',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798872487281,"expiresAt":4952472487281,"filename":"Přehled.txt","originalName":"Přehled.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2d527-d572-7000-8935-4b66d513d866',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798872487282,"size":18,"sha256":"0d4fcb24a723ff68dcc98744212549cce04635ce52e44d0d1cc7b89eb5ef75c9","mimeType":"text/plain"}');
INSERT INTO events VALUES ('kept','01a2d527-d572-7000-8935-4b66d513d866',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2d527-d572-7000-8935-4b66d513d866',4,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":19,"role":"content"}]}');
INSERT INTO events VALUES ('kept','01a2d527-d572-7000-8935-4b66d513d866',4,1,zeroblob(230),'{"v":1,"type":"finished","at":1798872487286,"report":{"extractedContent":"Used in a message.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO events VALUES ('kept','01a2d527-d572-7000-8935-4b66d513d866',5,0,zeroblob(230),'{"v":1,"type":"used","messageId":"m1"}');
INSERT INTO events VALUES ('kept','01a2d527-d57b-7000-b1c7-218e647f7388',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798872487291,"expiresAt":4952472487291,"filename":"stored.txt","originalName":"stored.txt","mimeType":null,"size":18,"sha256":null,"blobRef":"kept/7d486b76706497704ae5c7798b002faa","keyHash":null}');
INSERT INTO events VALUES ('kept','01a2d527-d57b-7000-b1c7-218e647f7388',1,1,zeroblob(230),'{"v":1,"type":"held","refs":["kept/7d486b76706497704ae5c7798b002faa"]}');
INSERT INTO events VALUES ('kept','01a2d527-d57b-7000-b1c7-218e647f7388',2,0,zeroblob(230),'{"v":1,"type":"partsBegun","token":"parts","partSize":8388608}');
INSERT INTO events VALUES ('kept','01a2d527-d57b-7000-b1c7-218e647f7388',3,0,zeroblob(230),'{"v":1,"type":"partStored","number":1,"receipt":"1","expiresAt":4952472487298}');
INSERT INTO events VALUES ('kept','01a2d527-d57b-7000-b1c7-218e647f7388',4,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798872487305,"size":18,"sha256":null,"mimeType":"text/plain"}');
INSERT INTO events VALUES ('kept','01a2d527-d57b-7000-b1c7-218e647f7388',5,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2d527-d57b-7000-b1c7-218e647f7388',6,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":19,"role":"content"}]}');
INSERT INTO events VALUES ('kept','01a2d527-d57b-7000-b1c7-218e647f7388',6,1,zeroblob(230),'{"v":1,"type":"finished","at":1798872487317,"report":{"extractedContent":"In the blob store.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO events VALUES ('kept','01a2d527-d5a0-7000-afe5-a5ca1c8f8481',6,0,zeroblob(230),'{"v":1,"type":"opened","at":1798872487328,"expiresAt":4952472487328,"filename":"deleted.txt","originalName":"deleted.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2d527-d5a0-7000-afe5-a5ca1c8f8481',6,1,zeroblob(230),'{"v":1,"type":"accepted","at":1798872487330,"size":5,"sha256":"b39d7edaab407c860193a9bccea37b41cc6d7f35256f6a3566ace522a9f2cacc","mimeType":"text/plain"}');
INSERT INTO events VALUES ('kept','01a2d527-d5a0-7000-afe5-a5ca1c8f8481',6,2,zeroblob(230),'{"v":1,"type":"deleted"}');
INSERT INTO events VALUES ('kept','01a2d527-d5ab-7000-9ea2-285f7020a195',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798872487339,"expiresAt":4952472487339,"filename":"keyed.txt","originalName":"keyed.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":"200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e"}');
INSERT INTO events VALUES ('kept','01a2d527-d5ab-7000-9ea2-285f7020a195',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798872487340,"size":5,"sha256":"1ecc29d466f1a275dd97e59a99dd549a0b182b9e34274787beafca2a0cea76c0","mimeType":"text/plain"}');
INSERT INTO events VALUES ('kept','01a2d527-d5ab-7000-9ea2-285f7020a195',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2d527-d5ab-7000-9ea2-285f7020a195',4,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":6,"role":"content"}]}');
INSERT INTO events VALUES ('kept','01a2d527-d5ab-7000-9ea2-285f7020a195',4,1,zeroblob(230),'{"v":1,"type":"finished","at":1798872487343,"report":{"extractedContent":"Once.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO events VALUES ('kept','01a2d527-d5e3-7000-adcc-1965ee29ae1e',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798872487395,"expiresAt":4952472487395,"filename":"half.bin","originalName":"half.bin","mimeType":null,"size":5242894,"sha256":null,"blobRef":"kept/da668df64e153e0ce179fc0b31ba63d4","keyHash":null}');
INSERT INTO events VALUES ('kept','01a2d527-d5e3-7000-adcc-1965ee29ae1e',1,1,zeroblob(230),'{"v":1,"type":"held","refs":["kept/da668df64e153e0ce179fc0b31ba63d4"]}');
INSERT INTO events VALUES ('kept','01a2d527-d5e3-7000-adcc-1965ee29ae1e',2,0,zeroblob(230),'{"v":1,"type":"partsBegun","token":"parts","partSize":5242880}');
INSERT INTO events VALUES ('kept','01a2d527-d5e3-7000-adcc-1965ee29ae1e',3,0,zeroblob(230),'{"v":1,"type":"partStored","number":2,"receipt":"2","expiresAt":4952472487405}');
INSERT INTO events VALUES ('kept','01a2d527-d6c0-7000-973d-242261edde1d',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798872487616,"expiresAt":4952472487616,"filename":"queued.txt","originalName":"queued.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2d527-d6c0-7000-973d-242261edde1d',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798872487621,"size":16,"sha256":"f2d1745346b1631375342ddb95c1abf7aa4aba3fc2586d15836b77f23aec2dbe","mimeType":"text/plain"}');
