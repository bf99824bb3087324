PRAGMA page_size = 1024;
PRAGMA user_version = 1;
CREATE TABLE logs (
        session TEXT NOT NULL, name TEXT NOT NULL,
        version INTEGER NOT NULL, tag TEXT NOT NULL, due_at INTEGER,
        PRIMARY KEY (session, name)
    ) WITHOUT ROWID;
INSERT INTO logs VALUES ('kept','.blob.49c6774c965da8390b13fb7a2925dd2f0625e31c33e6c999294c47dc7ae95e06',1,'holders',null);
INSERT INTO logs VALUES ('kept','.blob.7b5f8212167ae516120ab1e7a1dbe84301fc043af4adf7ac9b74157f92d3e473',1,'holders',null);
INSERT INTO logs VALUES ('kept','.key.200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e',1,'holders',null);
INSERT INTO logs VALUES ('kept','.session',1,'session',null);
INSERT INTO logs VALUES ('kept','01a2adcb-6b9c-7000-9502-aea5f633f976',4,'pending',null);
INSERT INTO logs VALUES ('kept','01a2adcb-6d99-7000-8946-4267aad37b26',4,'pending',null);
INSERT INTO logs VALUES ('kept','01a2adcb-6f48-7000-ab77-7ce78ca956c5',4,'pending',null);
INSERT INTO logs VALUES ('kept','01a2adcb-6f90-7000-8446-460651c28b9a',5,'used',null);
INSERT INTO logs VALUES ('kept','01a2adcb-7046-7000-8423-eadb016371b5',6,'pending',null);
INSERT INTO logs VALUES ('kept','01a2adcb-7114-7000-af78-1cf7a1b0f39b',6,'hidden',null);
INSERT INTO logs VALUES ('kept','01a2adcb-7194-7000-ac01-a25d35a37991',4,'pending',null);
INSERT INTO logs VALUES ('kept','01a2adcb-74c8-7000-8ce8-f5e2bc59069a',3,'hidden',4951812121884);
INSERT INTO logs VALUES ('kept','01a2adcb-7ddc-7000-bfd7-184991420e17',2,'pending',1798212124154);
CREATE INDEX logs_by_tag ON logs (session, tag, name);
CREATE INDEX logs_by_due ON logs (due_at) WHERE due_at IS NOT NULL;
CREATE TABLE events (
        session TEXT NOT NULL, name TEXT NOT NULL, version INTEGER NOT NULL, place INTEGER NOT NULL,
        padding BLOB NOT NULL DEFAULT (zeroblob(230)), event TEXT NOT NULL,
        PRIMARY KEY (session, name, version, place)
    ) WITHOUT ROWID;
INSERT INTO events VALUES ('kept','.blob.49c6774c965da8390b13fb7a2925dd2f0625e31c33e6c999294c47dc7ae95e06',1,0,zeroblob(230),'{"v":1,"uploadId":"01a2adcb-74c8-7000-8ce8-f5e2bc59069a"}');
INSERT INTO events VALUES ('kept','.blob.7b5f8212167ae516120ab1e7a1dbe84301fc043af4adf7ac9b74157f92d3e473',1,0,zeroblob(230),'{"v":1,"uploadId":"01a2adcb-7046-7000-8423-eadb016371b5"}');
INSERT INTO events VALUES ('kept','.key.200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e',1,0,zeroblob(230),'{"v":1,"uploadId":"01a2adcb-7194-7000-ac01-a25d35a37991"}');
INSERT INTO events VALUES ('kept','.session',1,0,zeroblob(230),'{"v":1,"type":"open"}');
INSERT INTO events VALUES ('kept','01a2adcb-6b9c-7000-9502-aea5f633f976',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798212119452,"expiresAt":4951812119452,"filename":"report.pdf","originalName":"report.pdf","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adcb-6b9c-7000-9502-aea5f633f976',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798212119540,"size":564,"sha256":"cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486","mimeType":"application/pdf"}');
INSERT INTO events VALUES ('kept','01a2adcb-6b9c-7000-9502-aea5f633f976',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2adcb-6b9c-7000-9502-aea5f633f976',4,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":33,"role":"content"}]}');
INSERT INTO events VALUES ('kept','01a2adcb-6b9c-7000-9502-aea5f633f976',4,1,zeroblob(230),'{"v":1,"type":"finished","at":1798212119653,"report":{"extractedContent":"<!-- page 1 -->\n\nStill readable.","capabilities":{"text":true,"pagesProcessed":1},"warnings":[],"pages":1}}');
INSERT INTO events VALUES ('kept','01a2adcb-6d99-7000-8946-4267aad37b26',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798212119961,"expiresAt":4951812119961,"filename":"bundle.zip","originalName":"bundle.zip","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adcb-6d99-7000-8946-4267aad37b26',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798212120128,"size":214,"sha256":"ae2c6a4adf0ac5e2b03cceebbd2bc14ae0976e9e62c59da696143c4b883401f6","mimeType":"application/zip"}');
INSERT INTO events VALUES ('kept','01a2adcb-6d99-7000-8946-4267aad37b26',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2adcb-6d99-7000-8946-4267aad37b26',4,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":149,"role":"content"},{"path":"members/a.csv","mimeType":"text/csv","size":8,"role":"member"},{"path":"members/b.pdf","mimeType":"application/pdf","size":8,"role":"member"},{"path":"converted/members/a.csv/content.md","mimeType":"text/markdown","size":34,"role":"member-content"}]}');
INSERT INTO events VALUES ('kept','01a2adcb-6d99-7000-8946-4267aad37b26',4,1,zeroblob(230),'{"v":1,"type":"finished","at":1798212120265,"report":{"extractedContent":"- a.csv (8B): [converted](converted/members/a.csv/content.md)\n- b.pdf (8B): not converted (corrupt). The PDF is damaged: no page of it can be found.","capabilities":{"text":true,"truncated":true},"warnings":[{"code":"member-failed","message":"b.pdf: The PDF is damaged: no page of it can be found."}],"pages":null}}');
INSERT INTO events VALUES ('kept','01a2adcb-6f48-7000-ab77-7ce78ca956c5',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798212120392,"expiresAt":4951812120392,"filename":"cut.pdf","originalName":"cut.pdf","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adcb-6f48-7000-ab77-7ce78ca956c5',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798212120409,"size":9,"sha256":"0716f9264c9fe19f5d7455276107f3ddcc1d3497f63d60689a73558ae8a1bf5e","mimeType":"application/pdf"}');
INSERT INTO events VALUES ('kept','01a2adcb-6f48-7000-ab77-7ce78ca956c5',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2adcb-6f48-7000-ab77-7ce78ca956c5',4,0,zeroblob(230),'{"v":1,"type":"failed","at":1798212120420,"error":{"code":"corrupt","message":"The PDF is damaged: no page of it can be found."}}');
INSERT INTO events VALUES ('kept','01a2adcb-6f90-7000-8446-460651c28b9a',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798212120464,"expiresAt":4951812120464,"filename":"Přehled.txt","originalName":"Přehled.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adcb-6f90-7000-8446-460651c28b9a',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798212120496,"size":18,"sha256":"0d4fcb24a723ff68dcc98744212549cce04635ce52e44d0d1cc7b89eb5ef75c9","mimeType":"text/plain"}');
INSERT INTO events VALUES ('kept','01a2adcb-6f90-7000-8446-460651c28b9a',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2adcb-6f90-7000-8446-460651c28b9a',4,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":19,"role":"content"}]}');
INSERT INTO events VALUES ('kept','01a2adcb-6f90-7000-8446-460651c28b9a',4,1,zeroblob(230),'{"v":1,"type":"finished","at":1798212120548,"report":{"extractedContent":"Used in a message.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO events VALUES ('kept','01a2adcb-6f90-7000-8446-460651c28b9a',5,0,zeroblob(230),'{"v":1,"type":"used","messageId":"m1"}');
INSERT INTO events VALUES ('kept','01a2adcb-7046-7000-8423-eadb016371b5',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798212120646,"expiresAt":4951812120646,"filename":"stored.txt","originalName":"stored.txt","mimeType":null,"size":18,"sha256":null,"blobRef":"kept/7a43ab71095c0c26067395d3009bfb87","keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adcb-7046-7000-8423-eadb016371b5',1,1,zeroblob(230),'{"v":1,"type":"held","refs":["kept/7a43ab71095c0c26067395d3009bfb87"]}');
INSERT INTO events VALUES ('kept','01a2adcb-7046-7000-8423-eadb016371b5',2,0,zeroblob(230),'{"v":1,"type":"partsBegun","token":"parts","partSize":8388608}');
INSERT INTO events VALUES ('kept','01a2adcb-7046-7000-8423-eadb016371b5',3,0,zeroblob(230),'{"v":1,"type":"partStored","number":1,"receipt":"1","expiresAt":4951812120701}');
INSERT INTO events VALUES ('kept','01a2adcb-7046-7000-8423-eadb016371b5',4,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798212120748,"size":18,"sha256":null,"mimeType":"text/plain"}');
INSERT INTO events VALUES ('kept','01a2adcb-7046-7000-8423-eadb016371b5',5,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2adcb-7046-7000-8423-eadb016371b5',6,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":19,"role":"content"}]}');
INSERT INTO events VALUES ('kept','01a2adcb-7046-7000-8423-eadb016371b5',6,1,zeroblob(230),'{"v":1,"type":"finished","at":1798212120800,"report":{"extractedContent":"In the blob store.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO events VALUES ('kept','01a2adcb-7114-7000-af78-1cf7a1b0f39b',6,0,zeroblob(230),'{"v":1,"type":"opened","at":1798212120852,"expiresAt":4951812120852,"filename":"deleted.txt","originalName":"deleted.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adcb-7114-7000-af78-1cf7a1b0f39b',6,1,zeroblob(230),'{"v":1,"type":"accepted","at":1798212120883,"size":5,"sha256":"b39d7edaab407c860193a9bccea37b41cc6d7f35256f6a3566ace522a9f2cacc","mimeType":"text/plain"}');
INSERT INTO events VALUES ('kept','01a2adcb-7114-7000-af78-1cf7a1b0f39b',6,2,zeroblob(230),'{"v":1,"type":"deleted"}');
INSERT INTO events VALUES ('kept','01a2adcb-7194-7000-ac01-a25d35a37991',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798212120980,"expiresAt":4951812120980,"filename":"keyed.txt","originalName":"keyed.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":"200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e"}');
INSERT INTO events VALUES ('kept','01a2adcb-7194-7000-ac01-a25d35a37991',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798212120993,"size":5,"sha256":"1ecc29d466f1a275dd97e59a99dd549a0b182b9e34274787beafca2a0cea76c0","mimeType":"text/plain"}');
INSERT INTO events VALUES ('kept','01a2adcb-7194-7000-ac01-a25d35a37991',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2adcb-7194-7000-ac01-a25d35a37991',4,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":6,"role":"content"}]}');
INSERT INTO events VALUES ('kept','01a2adcb-7194-7000-ac01-a25d35a37991',4,1,zeroblob(230),'{"v":1,"type":"finished","at":1798212121056,"report":{"extractedContent":"Once.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO events VALUES ('kept','01a2adcb-74c8-7000-8ce8-f5e2bc59069a',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798212121799,"expiresAt":4951812121799,"filename":"half.bin","originalName":"half.bin","mimeType":null,"size":5242894,"sha256":null,"blobRef":"kept/49e75a734224096f2f6dda3c0e36cf7a","keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adcb-74c8-7000-8ce8-f5e2bc59069a',1,1,zeroblob(230),'{"v":1,"type":"held","refs":["kept/49e75a734224096f2f6dda3c0e36cf7a"]}');
INSERT INTO events VALUES ('kept','01a2adcb-74c8-7000-8ce8-f5e2bc59069a',2,0,zeroblob(230),'{"v":1,"type":"partsBegun","token":"parts","partSize":5242880}');
INSERT INTO events VALUES ('kept','01a2adcb-74c8-7000-8ce8-f5e2bc59069a',3,0,zeroblob(230),'{"v":1,"type":"partStored","number":2,"receipt":"2","expiresAt":4951812121884}');
INSERT INTO events VALUES ('kept','01a2adcb-7ddc-7000-bfd7-184991420e17',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798212124124,"expiresAt":4951812124124,"filename":"queued.txt","originalName":"queued.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adcb-7ddc-7000-bfd7-184991420e17',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798212124154,"size":16,"sha256":"f2d1745346b1631375342ddb95c1abf7aa4aba3fc2586d15836b77f23aec2dbe","mimeType":"text/plain"}');
