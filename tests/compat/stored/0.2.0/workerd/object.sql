CREATE TABLE satchel_format (version INTEGER PRIMARY KEY);
INSERT INTO satchel_format VALUES (1);
CREATE TABLE satchel_logs (
    session TEXT, name TEXT, version INTEGER NOT NULL, tag TEXT NOT NULL, due_at INTEGER,
    PRIMARY KEY (session, name)
  ) WITHOUT ROWID;
INSERT INTO satchel_logs VALUES ('kept','.blob.06fb7b7496de8cd2b21b7b3055ed454a7be109e5401887c8d4349644907671bb',1,'holders',null);
INSERT INTO satchel_logs VALUES ('kept','.blob.78caf14549a5a6c19b1f37c21a4318b45c05e29ef726d8495eccd94a0eafe9e7',1,'holders',null);
INSERT INTO satchel_logs VALUES ('kept','.derived.564',1,'derived',null);
INSERT INTO satchel_logs VALUES ('kept','.key.200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e',1,'holders',null);
INSERT INTO satchel_logs VALUES ('kept','.session',1,'session',null);
INSERT INTO satchel_logs VALUES ('kept','.usage',16,'usage',null);
INSERT INTO satchel_logs VALUES ('kept','01a2d527-ea5f-7000-8ea3-5db461840d2a',4,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2d527-eaa3-7000-8c77-de9e8520d75f',4,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2d527-eac0-7000-af9a-a3a1831967d3',4,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2d527-eacb-7000-a586-71676bca8c32',5,'used',null);
INSERT INTO satchel_logs VALUES ('kept','01a2d527-ead8-7000-b6e5-86f99f7a3f86',6,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2d527-eb05-7000-9e80-0eafdf71b70c',6,'hidden',null);
INSERT INTO satchel_logs VALUES ('kept','01a2d527-eb0e-7000-ab00-63b7581a1a7c',4,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2d527-eb66-7000-a260-be9d569485f2',3,'in-parts',4952472492910);
INSERT INTO satchel_logs VALUES ('kept','01a2d527-eb7e-7000-9473-b8e87073275a',2,'pending',1798872492927);
INSERT INTO satchel_logs VALUES ('kept','memo.7bf988bca9287ca9a2fbefd48e29ef5cbf2b26db',1,'memo:cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486',null);
INSERT INTO satchel_logs VALUES ('kept','memo.cd5c17577c06072a417857eb45418070605b32b7',1,'memo:cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486',null);
CREATE INDEX satchel_logs_by_tag ON satchel_logs (session, tag, name);
CREATE INDEX satchel_logs_by_due_at ON satchel_logs (due_at) WHERE due_at IS NOT NULL;
CREATE TABLE satchel_events (
    id INTEGER PRIMARY KEY, session TEXT NOT NULL, name TEXT NOT NULL, event TEXT NOT NULL
  );
INSERT INTO satchel_events VALUES (1,'kept','.session','{"v":1,"type":"open","epoch":"6acff7d4b0ad4b31"}');
INSERT INTO satchel_events VALUES (2,'kept','01a2d527-ea5f-7000-8ea3-5db461840d2a','{"v":1,"type":"opened","at":1798872492633,"expiresAt":4952472492633,"filename":"report.pdf","originalName":"report.pdf","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (4,'kept','01a2d527-ea5f-7000-8ea3-5db461840d2a','{"v":1,"type":"accepted","at":1798872492643,"size":564,"sha256":"cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486","mimeType":"application/pdf"}');
INSERT INTO satchel_events VALUES (5,'kept','01a2d527-ea5f-7000-8ea3-5db461840d2a','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (7,'kept','01a2d527-ea5f-7000-8ea3-5db461840d2a','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":33,"role":"content"}]}');
INSERT INTO satchel_events VALUES (8,'kept','01a2d527-ea5f-7000-8ea3-5db461840d2a','{"v":1,"type":"finished","at":1798872492687,"report":{"extractedContent":"<!-- page 1 -->\n\nStill readable.","capabilities":{"text":true,"pagesProcessed":1},"warnings":[],"pages":1}}');
INSERT INTO satchel_events VALUES (9,'kept','01a2d527-eaa3-7000-8c77-de9e8520d75f','{"v":1,"type":"opened","at":1798872492707,"expiresAt":4952472492707,"filename":"bundle.zip","originalName":"bundle.zip","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (11,'kept','01a2d527-eaa3-7000-8c77-de9e8520d75f','{"v":1,"type":"accepted","at":1798872492708,"size":214,"sha256":"ae2c6a4adf0ac5e2b03cceebbd2bc14ae0976e9e62c59da696143c4b883401f6","mimeType":"application/zip"}');
INSERT INTO satchel_events VALUES (12,'kept','01a2d527-eaa3-7000-8c77-de9e8520d75f','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (14,'kept','01a2d527-eaa3-7000-8c77-de9e8520d75f','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":149,"role":"content"},{"path":"members/a.csv","mimeType":"text/csv","size":8,"role":"member"},{"path":"members/b.pdf","mimeType":"application/pdf","size":8,"role":"member"},{"path":"converted/members/a.csv/content.md","mimeType":"text/markdown","size":34,"role":"member-content"}]}');
INSERT INTO satchel_events VALUES (15,'kept','01a2d527-eaa3-7000-8c77-de9e8520d75f','{"v":1,"type":"finished","at":1798872492727,"report":{"extractedContent":"- a.csv (8B): [converted](converted/members/a.csv/content.md)\n- b.pdf (8B): not converted (corrupt). The PDF is damaged: no page of it can be found.","capabilities":{"text":true,"truncated":true},"warnings":[{"code":"member-failed","message":"b.pdf: The PDF is damaged: no page of it can be found."}],"pages":null}}');
INSERT INTO satchel_events VALUES (16,'kept','01a2d527-eac0-7000-af9a-a3a1831967d3','{"v":1,"type":"opened","at":1798872492736,"expiresAt":4952472492736,"filename":"cut.pdf","originalName":"cut.pdf","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (18,'kept','01a2d527-eac0-7000-af9a-a3a1831967d3','{"v":1,"type":"accepted","at":1798872492736,"size":9,"sha256":"0716f9264c9fe19f5d7455276107f3ddcc1d3497f63d60689a73558ae8a1bf5e","mimeType":"application/pdf"}');
INSERT INTO satchel_events VALUES (19,'kept','01a2d527-eac0-7000-af9a-a3a1831967d3','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (20,'kept','01a2d527-eac0-7000-af9a-a3a1831967d3','{"v":1,"type":"failed","at":1798872492738,"error":{"code":"corrupt","message":"The PDF is damaged: no page of it can be found."}}');
INSERT INTO satchel_events VALUES (21,'kept','01a2d527-eacb-7000-a586-71676bca8c32','{"v":1,"type":"opened","at":1798872492746,"expiresAt":4952472492746,"filename":"Přehled.txt","originalName":"Přehled.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (23,'kept','01a2d527-eacb-7000-a586-71676bca8c32','{"v":1,"type":"accepted","at":1798872492747,"size":18,"sha256":"0d4fcb24a723ff68dcc98744212549cce04635ce52e44d0d1cc7b89eb5ef75c9","mimeType":"text/plain"}');
INSERT INTO satchel_events VALUES (24,'kept','01a2d527-eacb-7000-a586-71676bca8c32','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (26,'kept','01a2d527-eacb-7000-a586-71676bca8c32','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":19,"role":"content"}]}');
INSERT INTO satchel_events VALUES (27,'kept','01a2d527-eacb-7000-a586-71676bca8c32','{"v":1,"type":"finished","at":1798872492751,"report":{"extractedContent":"Used in a message.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO satchel_events VALUES (28,'kept','01a2d527-ead8-7000-b6e5-86f99f7a3f86','{"v":1,"type":"opened","at":1798872492759,"expiresAt":4952472492759,"filename":"stored.txt","originalName":"stored.txt","mimeType":null,"size":18,"sha256":null,"blobRef":"sessions/kept/a587dfad-4db8-4240-9454-b064b2636dcc","keyHash":null}');
INSERT INTO satchel_events VALUES (29,'kept','01a2d527-ead8-7000-b6e5-86f99f7a3f86','{"v":1,"type":"held","refs":["sessions/kept/a587dfad-4db8-4240-9454-b064b2636dcc"]}');
INSERT INTO satchel_events VALUES (31,'kept','.blob.78caf14549a5a6c19b1f37c21a4318b45c05e29ef726d8495eccd94a0eafe9e7','{"v":1,"uploadId":"01a2d527-ead8-7000-b6e5-86f99f7a3f86"}');
INSERT INTO satchel_events VALUES (32,'kept','01a2d527-ead8-7000-b6e5-86f99f7a3f86','{"v":1,"type":"partsBegun","token":"2Xf6-z8ydQOlvw8MCNXR37w1nMWPYI_Q4Bvw6WEnX4rAmPO9bKgRgQccVdY8YLxF_CZuF19BhbMaLdkXH0Goy0dFlZe47Sb6KSqKKWMwjHjfMsgsafbE4SWzxOj_bPD-J6nTno51i6Sqx0xt5Xj1NyHoDFmGeM15c3AIoUfzujQ","partSize":8388608}');
INSERT INTO satchel_events VALUES (34,'kept','01a2d527-ead8-7000-b6e5-86f99f7a3f86','{"v":1,"type":"partStored","number":1,"receipt":"uLFMZNwnukqq5g6F-3gYO2sgmXHyl7bP0UurZR3oCdDcnHxhg4fRDgdNUig1NHZVeWyJ_CM1Oa6gFLzUGX9BO34osqvCoiR-Gm6UrjO_eBBwYH6L2vPSMveHwufDkNK0CM6ft6MyiEUA_BMUIVZaZR2FXKupGvM2hJSKJf4KgRU","expiresAt":4952472492783}');
INSERT INTO satchel_events VALUES (36,'kept','01a2d527-ead8-7000-b6e5-86f99f7a3f86','{"v":1,"type":"accepted","at":1798872492793,"size":18,"sha256":null,"mimeType":"text/plain"}');
INSERT INTO satchel_events VALUES (37,'kept','01a2d527-ead8-7000-b6e5-86f99f7a3f86','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (39,'kept','01a2d527-ead8-7000-b6e5-86f99f7a3f86','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":19,"role":"content"}]}');
INSERT INTO satchel_events VALUES (40,'kept','01a2d527-ead8-7000-b6e5-86f99f7a3f86','{"v":1,"type":"finished","at":1798872492799,"report":{"extractedContent":"In the blob store.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO satchel_events VALUES (48,'kept','01a2d527-eb0e-7000-ab00-63b7581a1a7c','{"v":1,"type":"opened","at":1798872492813,"expiresAt":4952472492813,"filename":"keyed.txt","originalName":"keyed.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":"200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e"}');
INSERT INTO satchel_events VALUES (49,'kept','.key.200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e','{"v":1,"uploadId":"01a2d527-eb0e-7000-ab00-63b7581a1a7c"}');
INSERT INTO satchel_events VALUES (51,'kept','01a2d527-eb0e-7000-ab00-63b7581a1a7c','{"v":1,"type":"accepted","at":1798872492814,"size":5,"sha256":"1ecc29d466f1a275dd97e59a99dd549a0b182b9e34274787beafca2a0cea76c0","mimeType":"text/plain"}');
INSERT INTO satchel_events VALUES (52,'kept','01a2d527-eb0e-7000-ab00-63b7581a1a7c','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (54,'kept','01a2d527-eb0e-7000-ab00-63b7581a1a7c','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":6,"role":"content"}]}');
INSERT INTO satchel_events VALUES (55,'kept','01a2d527-eb0e-7000-ab00-63b7581a1a7c','{"v":1,"type":"finished","at":1798872492816,"report":{"extractedContent":"Once.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO satchel_events VALUES (56,'kept','01a2d527-eacb-7000-a586-71676bca8c32','{"v":1,"type":"used","messageId":"m1"}');
INSERT INTO satchel_events VALUES (57,'kept','01a2d527-eb05-7000-9e80-0eafdf71b70c','{"v":1,"type":"opened","at":1798872492804,"expiresAt":4952472492804,"filename":"deleted.txt","originalName":"deleted.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (58,'kept','01a2d527-eb05-7000-9e80-0eafdf71b70c','{"v":1,"type":"accepted","at":1798872492805,"size":5,"sha256":"b39d7edaab407c860193a9bccea37b41cc6d7f35256f6a3566ace522a9f2cacc","mimeType":"text/plain"}');
INSERT INTO satchel_events VALUES (59,'kept','01a2d527-eb05-7000-9e80-0eafdf71b70c','{"v":1,"type":"deleted"}');
INSERT INTO satchel_events VALUES (60,'kept','01a2d527-eb66-7000-a260-be9d569485f2','{"v":1,"type":"opened","at":1798872492901,"expiresAt":4952472492901,"filename":"half.bin","originalName":"half.bin","mimeType":null,"size":5242894,"sha256":null,"blobRef":"sessions/kept/7f532f72-d191-4d36-bab2-4b8dba47929b","keyHash":null}');
INSERT INTO satchel_events VALUES (61,'kept','01a2d527-eb66-7000-a260-be9d569485f2','{"v":1,"type":"held","refs":["sessions/kept/7f532f72-d191-4d36-bab2-4b8dba47929b"]}');
INSERT INTO satchel_events VALUES (63,'kept','.blob.06fb7b7496de8cd2b21b7b3055ed454a7be109e5401887c8d4349644907671bb','{"v":1,"uploadId":"01a2d527-eb66-7000-a260-be9d569485f2"}');
INSERT INTO satchel_events VALUES (64,'kept','01a2d527-eb66-7000-a260-be9d569485f2','{"v":1,"type":"partsBegun","token":"amFzMq9JbXkTZ1AQFxKYs8Rm2f3qtz_D97XifTvsX1YF6GhPEEyJHr6w3O_JjCAnybBOP27UK-KGKpeNZxaEUqkvzKyug_jNZFPvINDsA9SD92YAiLsZuQDUVVoVaZUt_BD629C2l1OwUuOkCAK5LrnYeE0-kUl-s8zTpO1_tR8","partSize":5242880}');
INSERT INTO satchel_events VALUES (66,'kept','01a2d527-eb66-7000-a260-be9d569485f2','{"v":1,"type":"partStored","number":2,"receipt":"S2PCMDI-Htyo1rAQDNoIG0pLcp8XHMkjuXv-WbYDaP2STMAxkfldNkd1zt-GXDw8ixPGnzMZDaM3QyZdExwzQQsmZt75EVqVeLFqUjtfoi3idnAVp15nhWuhKlS2vqy6SkZxyHP3E87mJ2xic5qDcoarNo0nnFoE4mkEclsXGog","expiresAt":4952472492910}');
INSERT INTO satchel_events VALUES (67,'kept','.derived.564','{"v":1,"from":{"sha256":"cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486","size":564},"to":{"sha256":"cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486","size":564},"path":".documents/cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486.pdf","kind":"document"}');
INSERT INTO satchel_events VALUES (70,'kept','memo.7bf988bca9287ca9a2fbefd48e29ef5cbf2b26db','{"location":"Original","sha256":"cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486","size":564,"facts":{"Pdf":{"pages":1}}}');
INSERT INTO satchel_events VALUES (71,'kept','memo.cd5c17577c06072a417857eb45418070605b32b7','11');
INSERT INTO satchel_events VALUES (72,'kept','01a2d527-eb7e-7000-9473-b8e87073275a','{"v":1,"type":"opened","at":1798872492926,"expiresAt":4952472492926,"filename":"queued.txt","originalName":"queued.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (73,'kept','.usage','{"v":1,"bytes":5244589}');
INSERT INTO satchel_events VALUES (74,'kept','01a2d527-eb7e-7000-9473-b8e87073275a','{"v":1,"type":"accepted","at":1798872492927,"size":16,"sha256":"f2d1745346b1631375342ddb95c1abf7aa4aba3fc2586d15836b77f23aec2dbe","mimeType":"text/plain"}');
CREATE INDEX satchel_events_by_log ON satchel_events (session, name, id);
CREATE TABLE satchel_files (
    session TEXT, path TEXT, content TEXT NOT NULL, size INTEGER NOT NULL,
    PRIMARY KEY (session, path)
  ) WITHOUT ROWID;
INSERT INTO satchel_files VALUES ('kept','.documents/cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486.pdf','ec4a9cf5-1764-43f5-97d3-bf62db75c44e',564);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-ea5f-7000-8ea3-5db461840d2a/content.index','c35386ee-eaf5-4890-9b4f-5e37c4adf383',51);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-ea5f-7000-8ea3-5db461840d2a/content.md','c99edc8d-00f2-4e44-bcbe-8af1ab6c74de',33);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-ea5f-7000-8ea3-5db461840d2a/meta.json','07e22c00-94aa-4251-97b8-2647ba386052',704);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-ea5f-7000-8ea3-5db461840d2a/report.pdf','6d94a1bc-f8cd-4b01-856d-cc5fa4a47860',564);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eaa3-7000-8c77-de9e8520d75f/bundle.zip','eb8ea768-3518-4f73-ac72-f9e1bc0d799e',214);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eaa3-7000-8c77-de9e8520d75f/content.index','bcdb4bb0-2cf3-43b8-a8ac-297e32181ac3',40);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eaa3-7000-8c77-de9e8520d75f/content.md','ca0ce47c-e4fd-4393-ab3f-4c23e586bcf4',149);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eaa3-7000-8c77-de9e8520d75f/converted/members/a.csv/content.md','8b302141-a1d7-476a-863b-b7f45af9b72a',34);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eaa3-7000-8c77-de9e8520d75f/members/a.csv','4a9a2860-9f8b-4912-9c39-82abe7347695',8);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eaa3-7000-8c77-de9e8520d75f/members/b.pdf','af2c80e5-0906-45b3-ba8e-ba58c7c5fe1e',8);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eaa3-7000-8c77-de9e8520d75f/meta.json','4831ed1e-4d4e-4b6d-9bb2-dd82d42594d1',1286);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eac0-7000-af9a-a3a1831967d3/cut.pdf','8ecfd00b-409f-4699-850e-fb223e5c2745',9);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eac0-7000-af9a-a3a1831967d3/meta.json','a66ee8df-05bf-4213-bfb2-7279c10e52e8',451);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eacb-7000-a586-71676bca8c32/Přehled.txt','e9757b91-396e-4766-bf3c-c155689242b5',18);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eacb-7000-a586-71676bca8c32/content.index','b4f31828-f098-4aac-94b2-ca2849b56f47',35);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eacb-7000-a586-71676bca8c32/content.md','8cb88179-5673-4b5a-aea5-6cf0eaaf9fd1',19);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eacb-7000-a586-71676bca8c32/meta.json','be4844e2-b4f8-4028-83d9-4c0a7642abd5',688);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-ead8-7000-b6e5-86f99f7a3f86/content.index','0ff525c1-45d0-4f2d-a7b9-053f3afa3217',35);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-ead8-7000-b6e5-86f99f7a3f86/content.md','d0ee2388-673c-4db5-90f5-bb632f4037d2',19);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-ead8-7000-b6e5-86f99f7a3f86/meta.json','f2fa2da1-552c-4904-b1f5-42ce1636973e',715);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eb05-7000-9e80-0eafdf71b70c/meta.json','6ee68127-529d-42ca-abc9-6f4e63c4751e',310);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eb0e-7000-ab00-63b7581a1a7c/content.index','f15722b5-8300-424f-8b69-82d9c8967cd0',35);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eb0e-7000-ab00-63b7581a1a7c/content.md','e9a78c3e-f3d0-436c-ab29-3fca6fe930f2',6);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eb0e-7000-ab00-63b7581a1a7c/keyed.txt','359478f0-96c2-45fb-b87a-0c2aa7e3b942',5);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eb0e-7000-ab00-63b7581a1a7c/meta.json','2f732e3e-f89d-47b4-a773-d20cb5efdd84',640);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eb7e-7000-9473-b8e87073275a/meta.json','e5544076-2ea9-438f-9dd7-4673ce9049d0',312);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2d527-eb7e-7000-9473-b8e87073275a/queued.txt','f4b32501-5c22-4c04-947b-b21e88cf89af',16);
CREATE TABLE satchel_chunks (
    content TEXT, number INTEGER, bytes BLOB NOT NULL, PRIMARY KEY (content, number)
  );
INSERT INTO satchel_chunks VALUES ('6d94a1bc-f8cd-4b01-856d-cc5fa4a47860',0,CAST('%PDF-1.7
1 0 obj
<< /Type /Catalog /Pages 2 0 R >>
endobj
2 0 obj
<< /Type /Pages /Count 1 /Kids [3 0 R] >>
endobj
3 0 obj
<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> /XObject <<  >> >> /Contents 4 0 R >>
endobj
4 0 obj
<<  /Length 45 >>
stream
BT /F 11 Tf 72 700 Td (Still readable.) Tj ET
endstream
endobj
xref
0 5
0000000000 65535 f 
0000000009 00000 n 
0000000058 00000 n 
0000000115 00000 n 
0000000305 00000 n 
trailer
<< /Size 5 /Root 1 0 R >>
startxref
401
%%EOF
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('c99edc8d-00f2-4e44-bcbe-8af1ab6c74de',0,CAST('<!-- page 1 -->

Still readable.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('c35386ee-eaf5-4890-9b4f-5e37c4adf383',0,X'120010000120011002010101d005af069a0587010e000001010100150000000000000021000000000000007361746368697831');
INSERT INTO satchel_chunks VALUES ('07e22c00-94aa-4251-97b8-2647ba386052',0,CAST('{
  "uploadId": "01a2d527-ea5f-7000-8ea3-5db461840d2a",
  "sessionId": "kept",
  "filename": "report.pdf",
  "mimeType": "application/pdf",
  "size": 564,
  "path": "uploads/01a2d527-ea5f-7000-8ea3-5db461840d2a/report.pdf",
  "status": "ready",
  "source": {
    "kind": "file"
  },
  "attempts": 1,
  "extractedContent": "<!-- page 1 -->\n\nStill readable.",
  "derivedPaths": [
    "content.md"
  ],
  "artifacts": [
    {
      "path": "content.md",
      "mimeType": "text/markdown",
      "size": 33,
      "role": "content"
    }
  ],
  "capabilities": {
    "text": true,
    "pagesProcessed": 1
  },
  "createdAt": 1798872492633,
  "completedAt": 1798872492687,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('eb8ea768-3518-4f73-ac72-f9e1bc0d799e',0,X'504b0304140000000800000000007b07970a0a0000000800000005000000612e6373764bd449e232d431e20200504b03041400000008000000000018eb50700a0000000800000005000000622e706466530d7071d335d4330700504b01021400140000000800000000007b07970a0a00000008000000050000000000000000000000000000000000612e637376504b010214001400000008000000000018eb50700a0000000800000005000000000000000000000000002d000000622e706466504b05060000000002000200660000005a0000000000');
INSERT INTO satchel_chunks VALUES ('4a9a2860-9f8b-4912-9c39-82abe7347695',0,CAST('a,b
1,2
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('af2c80e5-0906-45b3-ba8e-ba58c7c5fe1e',0,CAST('%PDF-1.7' AS BLOB));
INSERT INTO satchel_chunks VALUES ('8b302141-a1d7-476a-863b-b7f45af9b72a',0,CAST('| a | b |
| --- | --- |
| 1 | 2 |
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('ca0ce47c-e4fd-4393-ab3f-4c23e586bcf4',0,CAST('- a.csv (8B): [converted](converted/members/a.csv/content.md)
- b.pdf (8B): not converted (corrupt). The PDF is damaged: no page of it can be found.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('bcdb4bb0-2cf3-43b8-a8ac-297e32181ac3',0,X'09003e000009005701000000010000000a0000000000000095000000000000007361746368697831');
INSERT INTO satchel_chunks VALUES ('4831ed1e-4d4e-4b6d-9bb2-dd82d42594d1',0,CAST('{
  "uploadId": "01a2d527-eaa3-7000-8c77-de9e8520d75f",
  "sessionId": "kept",
  "filename": "bundle.zip",
  "mimeType": "application/zip",
  "size": 214,
  "path": "uploads/01a2d527-eaa3-7000-8c77-de9e8520d75f/bundle.zip",
  "status": "ready",
  "source": {
    "kind": "file"
  },
  "attempts": 1,
  "extractedContent": "- a.csv (8B): [converted](converted/members/a.csv/content.md)\n- b.pdf (8B): not converted (corrupt). The PDF is damaged: no page of it can be found.",
  "derivedPaths": [
    "content.md",
    "members/a.csv",
    "members/b.pdf",
    "converted/members/a.csv/content.md"
  ],
  "artifacts": [
    {
      "path": "content.md",
      "mimeType": "text/markdown",
      "size": 149,
      "role": "content"
    },
    {
      "path": "members/a.csv",
      "mimeType": "text/csv",
      "size": 8,
      "role": "member"
    },
    {
      "path": "members/b.pdf",
      "mimeType": "application/pdf",
      "size": 8,
      "role": "member"
    },
    {
      "path": "converted/members/a.csv/content.md",
      "mimeType": "text/markdown",
      "size": 34,
      "role": "member-content"
    }
  ],
  "capabilities": {
    "text": true,
    "truncated": true
  },
  "createdAt": 1798872492707,
  "completedAt": 1798872492727,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('8ecfd00b-409f-4699-850e-fb223e5c2745',0,CAST('%PDF-1.7
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('a66ee8df-05bf-4213-bfb2-7279c10e52e8',0,CAST('{
  "uploadId": "01a2d527-eac0-7000-af9a-a3a1831967d3",
  "sessionId": "kept",
  "filename": "cut.pdf",
  "mimeType": "application/pdf",
  "size": 9,
  "path": "uploads/01a2d527-eac0-7000-af9a-a3a1831967d3/cut.pdf",
  "status": "failed",
  "source": {
    "kind": "file"
  },
  "attempts": 1,
  "error": "The PDF is damaged: no page of it can be found.",
  "createdAt": 1798872492736,
  "completedAt": 1798872492738,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('e9757b91-396e-4766-bf3c-c155689242b5',0,CAST('Used in a message.' AS BLOB));
INSERT INTO satchel_chunks VALUES ('8cb88179-5673-4b5a-aea5-6cf0eaaf9fd1',0,CAST('Used in a message.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('b4f31828-f098-4aac-94b2-ca2849b56f47',0,X'0000130000000001000000050000000000000013000000000000007361746368697831');
INSERT INTO satchel_chunks VALUES ('d0ee2388-673c-4db5-90f5-bb632f4037d2',0,CAST('In the blob store.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('0ff525c1-45d0-4f2d-a7b9-053f3afa3217',0,X'0000130000000001000000050000000000000013000000000000007361746368697831');
INSERT INTO satchel_chunks VALUES ('f2fa2da1-552c-4904-b1f5-42ce1636973e',0,CAST('{
  "uploadId": "01a2d527-ead8-7000-b6e5-86f99f7a3f86",
  "sessionId": "kept",
  "filename": "stored.txt",
  "mimeType": "text/plain",
  "size": 18,
  "path": "uploads/01a2d527-ead8-7000-b6e5-86f99f7a3f86",
  "status": "ready",
  "source": {
    "kind": "blob",
    "blobRef": "sessions/kept/a587dfad-4db8-4240-9454-b064b2636dcc"
  },
  "attempts": 1,
  "extractedContent": "In the blob store.",
  "derivedPaths": [
    "content.md"
  ],
  "artifacts": [
    {
      "path": "content.md",
      "mimeType": "text/markdown",
      "size": 19,
      "role": "content"
    }
  ],
  "capabilities": {
    "text": true
  },
  "createdAt": 1798872492759,
  "completedAt": 1798872492799,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('359478f0-96c2-45fb-b87a-0c2aa7e3b942',0,CAST('Once.' AS BLOB));
INSERT INTO satchel_chunks VALUES ('e9a78c3e-f3d0-436c-ab29-3fca6fe930f2',0,CAST('Once.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('f15722b5-8300-424f-8b69-82d9c8967cd0',0,X'0000060000000001000000050000000000000006000000000000007361746368697831');
INSERT INTO satchel_chunks VALUES ('2f732e3e-f89d-47b4-a773-d20cb5efdd84',0,CAST('{
  "uploadId": "01a2d527-eb0e-7000-ab00-63b7581a1a7c",
  "sessionId": "kept",
  "filename": "keyed.txt",
  "mimeType": "text/plain",
  "size": 5,
  "path": "uploads/01a2d527-eb0e-7000-ab00-63b7581a1a7c/keyed.txt",
  "status": "ready",
  "source": {
    "kind": "file"
  },
  "attempts": 1,
  "extractedContent": "Once.",
  "derivedPaths": [
    "content.md"
  ],
  "artifacts": [
    {
      "path": "content.md",
      "mimeType": "text/markdown",
      "size": 6,
      "role": "content"
    }
  ],
  "capabilities": {
    "text": true
  },
  "createdAt": 1798872492813,
  "completedAt": 1798872492816,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('be4844e2-b4f8-4028-83d9-4c0a7642abd5',0,CAST('{
  "uploadId": "01a2d527-eacb-7000-a586-71676bca8c32",
  "sessionId": "kept",
  "filename": "Přehled.txt",
  "mimeType": "text/plain",
  "size": 18,
  "path": "uploads/01a2d527-eacb-7000-a586-71676bca8c32/Přehled.txt",
  "status": "ready",
  "source": {
    "kind": "file"
  },
  "attempts": 1,
  "extractedContent": "Used in a message.",
  "derivedPaths": [
    "content.md"
  ],
  "artifacts": [
    {
      "path": "content.md",
      "mimeType": "text/markdown",
      "size": 19,
      "role": "content"
    }
  ],
  "capabilities": {
    "text": true
  },
  "createdAt": 1798872492746,
  "completedAt": 1798872492751,
  "usedInMessageId": "m1",
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('6ee68127-529d-42ca-abc9-6f4e63c4751e',0,CAST('{
  "uploadId": "01a2d527-eb05-7000-9e80-0eafdf71b70c",
  "sessionId": "kept",
  "filename": "deleted.txt",
  "mimeType": "text/plain",
  "size": 5,
  "path": "uploads/01a2d527-eb05-7000-9e80-0eafdf71b70c/deleted.txt",
  "status": "deleted",
  "source": {
    "kind": "file"
  },
  "createdAt": 1798872492804
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('ec4a9cf5-1764-43f5-97d3-bf62db75c44e',0,CAST('%PDF-1.7
1 0 obj
<< /Type /Catalog /Pages 2 0 R >>
endobj
2 0 obj
<< /Type /Pages /Count 1 /Kids [3 0 R] >>
endobj
3 0 obj
<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> /XObject <<  >> >> /Contents 4 0 R >>
endobj
4 0 obj
<<  /Length 45 >>
stream
BT /F 11 Tf 72 700 Td (Still readable.) Tj ET
endstream
endobj
xref
0 5
0000000000 65535 f 
0000000009 00000 n 
0000000058 00000 n 
0000000115 00000 n 
0000000305 00000 n 
trailer
<< /Size 5 /Root 1 0 R >>
startxref
401
%%EOF
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('f4b32501-5c22-4c04-947b-b21e88cf89af',0,CAST('Still to be run.' AS BLOB));
INSERT INTO satchel_chunks VALUES ('e5544076-2ea9-438f-9dd7-4673ce9049d0',0,CAST('{
  "uploadId": "01a2d527-eb7e-7000-9473-b8e87073275a",
  "sessionId": "kept",
  "filename": "queued.txt",
  "mimeType": "text/plain",
  "size": 16,
  "path": "uploads/01a2d527-eb7e-7000-9473-b8e87073275a/queued.txt",
  "status": "processing",
  "source": {
    "kind": "file"
  },
  "createdAt": 1798872492926
}' AS BLOB));
CREATE TABLE satchel_drafts (content TEXT PRIMARY KEY) WITHOUT ROWID;
