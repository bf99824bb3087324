PRAGMA page_size = 1024;
PRAGMA user_version = 1;
CREATE TABLE logs (
        session TEXT NOT NULL, name TEXT NOT NULL,
        version INTEGER NOT NULL, tag TEXT NOT NULL, due_at INTEGER,
        PRIMARY KEY (session, name)
    ) WITHOUT ROWID;
INSERT INTO logs VALUES ('kept','.blob.75b263c223c2b17cef17341aabe69f7aeebd219f34206ed64c20d2c10cc25788',1,'holders',null);
INSERT INTO logs VALUES ('kept','.blob.dc6e5b164be3c771bdfb3258e4942b63aaaaf902b4fe3a3fe2e317d41557b36c',1,'holders',null);
INSERT INTO logs VALUES ('kept','.key.200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e',1,'holders',null);
INSERT INTO logs VALUES ('kept','.session',1,'session',null);
INSERT INTO logs VALUES ('kept','01a2adfe-2a6b-7000-95a6-db0c96fe7d2b',4,'pending',null);
INSERT INTO logs VALUES ('kept','01a2adfe-2aa4-7000-b0f8-9bd0628a42a5',4,'pending',null);
INSERT INTO logs VALUES ('kept','01a2adfe-2ae0-7000-b54b-62d9a70de07e',4,'pending',null);
INSERT INTO logs VALUES ('kept','01a2adfe-2af5-7000-a4e6-4910f7671c63',5,'used',null);
INSERT INTO logs VALUES ('kept','01a2adfe-2b24-7000-a8f2-2312c86f190a',6,'pending',null);
INSERT INTO logs VALUES ('kept','01a2adfe-2b69-7000-ae2f-b460d9b6754f',6,'hidden',null);
INSERT INTO logs VALUES ('kept','01a2adfe-2b86-7000-8d20-a812151f1fcc',4,'pending',null);
INSERT INTO logs VALUES ('kept','01a2adfe-2c18-7000-92c3-89a49b400eff',3,'hidden',4951815445537);
INSERT INTO logs VALUES ('kept','01a2adfe-2d61-7000-8001-21974e54efbc',2,'pending',1798215445860);
CREATE INDEX logs_by_tag ON logs (session, tag, name);
CREATE INDEX logs_by_due ON logs (due_at) WHERE due_at IS NOT NULL;
CREATE TABLE events (
        session TEXT NOT NULL, name TEXT NOT NULL, version INTEGER NOT NULL, place INTEGER NOT NULL,
        padding BLOB NOT NULL DEFAULT (zeroblob(230)), event TEXT NOT NULL,
        PRIMARY KEY (session, name, version, place)
    ) WITHOUT ROWID;
INSERT INTO events VALUES ('kept','.blob.75b263c223c2b17cef17341aabe69f7aeebd219f34206ed64c20d2c10cc25788',1,0,zeroblob(230),'{"v":1,"uploadId":"01a2adfe-2b24-7000-a8f2-2312c86f190a"}');
INSERT INTO events VALUES ('kept','.blob.dc6e5b164be3c771bdfb3258e4942b63aaaaf902b4fe3a3fe2e317d41557b36c',1,0,zeroblob(230),'{"v":1,"uploadId":"01a2adfe-2c18-7000-92c3-89a49b400eff"}');
INSERT INTO events VALUES ('kept','.key.200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e',1,0,zeroblob(230),'{"v":1,"uploadId":"01a2adfe-2b86-7000-8d20-a812151f1fcc"}');
INSERT INTO events VALUES ('kept','.session',1,0,zeroblob(230),'{"v":1,"type":"open"}');
INSERT INTO events VALUES ('kept','01a2adfe-2a6b-7000-95a6-db0c96fe7d2b',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798215445099,"expiresAt":4951815445099,"filename":"report.pdf","originalName":"report.pdf","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adfe-2a6b-7000-95a6-db0c96fe7d2b',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798215445105,"size":564,"sha256":"cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486","mimeType":"application/pdf"}');
INSERT INTO events VALUES ('kept','01a2adfe-2a6b-7000-95a6-db0c96fe7d2b',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2adfe-2a6b-7000-95a6-db0c96fe7d2b',4,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":33,"role":"content"}]}');
INSERT INTO events VALUES ('kept','01a2adfe-2a6b-7000-95a6-db0c96fe7d2b',4,1,zeroblob(230),'{"v":1,"type":"finished","at":1798215445115,"report":{"extractedContent":"<!-- page 1 -->\n\nStill readable.","capabilities":{"text":true,"pagesProcessed":1},"warnings":[],"pages":1}}');
INSERT INTO events VALUES ('kept','01a2adfe-2aa4-7000-b0f8-9bd0628a42a5',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798215445156,"expiresAt":4951815445156,"filename":"bundle.zip","originalName":"bundle.zip","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adfe-2aa4-7000-b0f8-9bd0628a42a5',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798215445161,"size":214,"sha256":"ae2c6a4adf0ac5e2b03cceebbd2bc14ae0976e9e62c59da696143c4b883401f6","mimeType":"application/zip"}');
INSERT INTO events VALUES ('kept','01a2adfe-2aa4-7000-b0f8-9bd0628a42a5',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2adfe-2aa4-7000-b0f8-9bd0628a42a5',4,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":149,"role":"content"},{"path":"members/a.csv","mimeType":"text/csv","size":8,"role":"member"},{"path":"members/b.pdf","mimeType":"application/pdf","size":8,"role":"member"},{"path":"converted/members/a.csv/content.md","mimeType":"text/markdown","size":34,"role":"member-content"}]}');
INSERT INTO events VALUES ('kept','01a2adfe-2aa4-7000-b0f8-9bd0628a42a5',4,1,zeroblob(230),'{"v":1,"type":"finished","at":1798215445197,"report":{"extractedContent":"- a.csv (8B): [converted](converted/members/a.csv/content.md)\n- b.pdf (8B): not converted (corrupt). The PDF is damaged: no page of it can be found.","capabilities":{"text":true,"truncated":true},"warnings":[{"code":"member-failed","message":"b.pdf: The PDF is damaged: no page of it can be found."}],"pages":null}}');
INSERT INTO events VALUES ('kept','01a2adfe-2ae0-7000-b54b-62d9a70de07e',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798215445216,"expiresAt":4951815445216,"filename":"cut.pdf","originalName":"cut.pdf","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adfe-2ae0-7000-b54b-62d9a70de07e',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798215445217,"size":9,"sha256":"0716f9264c9fe19f5d7455276107f3ddcc1d3497f63d60689a73558ae8a1bf5e","mimeType":"application/pdf"}');
INSERT INTO events VALUES ('kept','01a2adfe-2ae0-7000-b54b-62d9a70de07e',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2adfe-2ae0-7000-b54b-62d9a70de07e',4,0,zeroblob(230),'{"v":1,"type":"failed","at":1798215445221,"error":{"code":"corrupt","message":"The PDF is damaged: no page of it can be found."}}');
INSERT INTO events VALUES ('kept','01a2adfe-2af5-7000-a4e6-4910f7671c63',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798215445237,"expiresAt":4951815445237,"filename":"Přehled.txt","originalName":"Přehled.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adfe-2af5-7000-a4e6-4910f7671c63',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798215445240,"size":18,"sha256":"0d4fcb24a723ff68dcc98744212549cce04635ce52e44d0d1cc7b89eb5ef75c9","mimeType":"text/plain"}');
INSERT INTO events VALUES ('kept','01a2adfe-2af5-7000-a4e6-4910f7671c63',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2adfe-2af5-7000-a4e6-4910f7671c63',4,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":19,"role":"content"}]}');
INSERT INTO events VALUES ('kept','01a2adfe-2af5-7000-a4e6-4910f7671c63',4,1,zeroblob(230),'{"v":1,"type":"finished","at":1798215445261,"report":{"extractedContent":"Used in a message.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO events VALUES ('kept','01a2adfe-2af5-7000-a4e6-4910f7671c63',5,0,zeroblob(230),'{"v":1,"type":"used","messageId":"m1"}');
INSERT INTO events VALUES ('kept','01a2adfe-2b24-7000-a8f2-2312c86f190a',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798215445284,"expiresAt":4951815445284,"filename":"stored.txt","originalName":"stored.txt","mimeType":null,"size":18,"sha256":null,"blobRef":"kept/045d92f61fe02796dfea705ca001404a","keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adfe-2b24-7000-a8f2-2312c86f190a',1,1,zeroblob(230),'{"v":1,"type":"held","refs":["kept/045d92f61fe02796dfea705ca001404a"]}');
INSERT INTO events VALUES ('kept','01a2adfe-2b24-7000-a8f2-2312c86f190a',2,0,zeroblob(230),'{"v":1,"type":"partsBegun","token":"parts","partSize":8388608}');
INSERT INTO events VALUES ('kept','01a2adfe-2b24-7000-a8f2-2312c86f190a',3,0,zeroblob(230),'{"v":1,"type":"partStored","number":1,"receipt":"1","expiresAt":4951815445297}');
INSERT INTO events VALUES ('kept','01a2adfe-2b24-7000-a8f2-2312c86f190a',4,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798215445321,"size":18,"sha256":null,"mimeType":"text/plain"}');
INSERT INTO events VALUES ('kept','01a2adfe-2b24-7000-a8f2-2312c86f190a',5,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2adfe-2b24-7000-a8f2-2312c86f190a',6,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":19,"role":"content"}]}');
INSERT INTO events VALUES ('kept','01a2adfe-2b24-7000-a8f2-2312c86f190a',6,1,zeroblob(230),'{"v":1,"type":"finished","at":1798215445334,"report":{"extractedContent":"In the blob store.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO events VALUES ('kept','01a2adfe-2b69-7000-ae2f-b460d9b6754f',6,0,zeroblob(230),'{"v":1,"type":"opened","at":1798215445353,"expiresAt":4951815445353,"filename":"deleted.txt","originalName":"deleted.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adfe-2b69-7000-ae2f-b460d9b6754f',6,1,zeroblob(230),'{"v":1,"type":"accepted","at":1798215445355,"size":5,"sha256":"b39d7edaab407c860193a9bccea37b41cc6d7f35256f6a3566ace522a9f2cacc","mimeType":"text/plain"}');
INSERT INTO events VALUES ('kept','01a2adfe-2b69-7000-ae2f-b460d9b6754f',6,2,zeroblob(230),'{"v":1,"type":"deleted"}');
INSERT INTO events VALUES ('kept','01a2adfe-2b86-7000-8d20-a812151f1fcc',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798215445382,"expiresAt":4951815445382,"filename":"keyed.txt","originalName":"keyed.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":"200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e"}');
INSERT INTO events VALUES ('kept','01a2adfe-2b86-7000-8d20-a812151f1fcc',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798215445383,"size":5,"sha256":"1ecc29d466f1a275dd97e59a99dd549a0b182b9e34274787beafca2a0cea76c0","mimeType":"text/plain"}');
INSERT INTO events VALUES ('kept','01a2adfe-2b86-7000-8d20-a812151f1fcc',3,0,zeroblob(230),'{"v":1,"type":"started","attempt":1}');
INSERT INTO events VALUES ('kept','01a2adfe-2b86-7000-8d20-a812151f1fcc',4,0,zeroblob(230),'{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":6,"role":"content"}]}');
INSERT INTO events VALUES ('kept','01a2adfe-2b86-7000-8d20-a812151f1fcc',4,1,zeroblob(230),'{"v":1,"type":"finished","at":1798215445387,"report":{"extractedContent":"Once.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO events VALUES ('kept','01a2adfe-2c18-7000-92c3-89a49b400eff',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798215445528,"expiresAt":4951815445528,"filename":"half.bin","originalName":"half.bin","mimeType":null,"size":5242894,"sha256":null,"blobRef":"kept/ad74ef980b273b2945d91a8af13cd696","keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adfe-2c18-7000-92c3-89a49b400eff',1,1,zeroblob(230),'{"v":1,"type":"held","refs":["kept/ad74ef980b273b2945d91a8af13cd696"]}');
INSERT INTO events VALUES ('kept','01a2adfe-2c18-7000-92c3-89a49b400eff',2,0,zeroblob(230),'{"v":1,"type":"partsBegun","token":"parts","partSize":5242880}');
INSERT INTO events VALUES ('kept','01a2adfe-2c18-7000-92c3-89a49b400eff',3,0,zeroblob(230),'{"v":1,"type":"partStored","number":2,"receipt":"2","expiresAt":4951815445537}');
INSERT INTO events VALUES ('kept','01a2adfe-2d61-7000-8001-21974e54efbc',1,0,zeroblob(230),'{"v":1,"type":"opened","at":1798215445857,"expiresAt":4951815445857,"filename":"queued.txt","originalName":"queued.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO events VALUES ('kept','01a2adfe-2d61-7000-8001-21974e54efbc',2,0,zeroblob(230),'{"v":1,"type":"accepted","at":1798215445860,"size":16,"sha256":"f2d1745346b1631375342ddb95c1abf7aa4aba3fc2586d15836b77f23aec2dbe","mimeType":"text/plain"}');
