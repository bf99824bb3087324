CREATE TABLE satchel_format (version INTEGER PRIMARY KEY);
INSERT INTO satchel_format VALUES (1);
CREATE TABLE satchel_logs (
    session TEXT, name TEXT, version INTEGER NOT NULL, tag TEXT NOT NULL, due_at INTEGER,
    PRIMARY KEY (session, name)
  ) WITHOUT ROWID;
INSERT INTO satchel_logs VALUES ('kept','.blob.6ebe48959bf177d28ac2772286a7591bb949769373e2bb9dcb797648008cc443',1,'holders',null);
INSERT INTO satchel_logs VALUES ('kept','.blob.e6b90093e117ad5fb20ec4cc1adbe6f3a8cb13f046af19fe48536d606e1636ab',1,'holders',null);
INSERT INTO satchel_logs VALUES ('kept','.derived.564',1,'derived',null);
INSERT INTO satchel_logs VALUES ('kept','.key.200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e',1,'holders',null);
INSERT INTO satchel_logs VALUES ('kept','.session',1,'session',null);
INSERT INTO satchel_logs VALUES ('kept','01a2adfe-43dd-7000-831a-1f5353c43ed3',4,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2adfe-4462-7000-a254-86c2abf9480a',4,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2adfe-44a0-7000-8395-49e1669cf199',4,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2adfe-44ca-7000-bfd7-b3c235ce1daf',5,'used',null);
INSERT INTO satchel_logs VALUES ('kept','01a2adfe-44f0-7000-9c0d-069b3ae8a29c',6,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2adfe-4565-7000-b58b-a320a0a51f4d',6,'hidden',null);
INSERT INTO satchel_logs VALUES ('kept','01a2adfe-4585-7000-a269-455717a25126',4,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2adfe-462d-7000-bdb4-0cf353f0886b',3,'hidden',4951815452230);
INSERT INTO satchel_logs VALUES ('kept','01a2adfe-466d-7000-a8b6-8ef90056cfe1',2,'pending',1798215452271);
INSERT INTO satchel_logs VALUES ('kept','memo.7bf988bca9287ca9a2fbefd48e29ef5cbf2b26db',1,'memo',null);
CREATE INDEX satchel_logs_by_tag ON satchel_logs (session, tag, name);
CREATE INDEX satchel_logs_by_due_at ON satchel_logs (due_at) WHERE due_at IS NOT NULL;
CREATE TABLE satchel_events (
    id INTEGER PRIMARY KEY, session TEXT NOT NULL, name TEXT NOT NULL, event TEXT NOT NULL
  );
INSERT INTO satchel_events VALUES (1,'kept','.session','{"v":1,"type":"open"}');
INSERT INTO satchel_events VALUES (2,'kept','01a2adfe-43dd-7000-831a-1f5353c43ed3','{"v":1,"type":"opened","at":1798215451612,"expiresAt":4951815451612,"filename":"report.pdf","originalName":"report.pdf","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (3,'kept','01a2adfe-43dd-7000-831a-1f5353c43ed3','{"v":1,"type":"accepted","at":1798215451632,"size":564,"sha256":"cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486","mimeType":"application/pdf"}');
INSERT INTO satchel_events VALUES (4,'kept','01a2adfe-43dd-7000-831a-1f5353c43ed3','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (5,'kept','01a2adfe-43dd-7000-831a-1f5353c43ed3','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":33,"role":"content"}]}');
INSERT INTO satchel_events VALUES (6,'kept','01a2adfe-43dd-7000-831a-1f5353c43ed3','{"v":1,"type":"finished","at":1798215451696,"report":{"extractedContent":"<!-- page 1 -->\n\nStill readable.","capabilities":{"text":true,"pagesProcessed":1},"warnings":[],"pages":1}}');
INSERT INTO satchel_events VALUES (7,'kept','01a2adfe-4462-7000-a254-86c2abf9480a','{"v":1,"type":"opened","at":1798215451746,"expiresAt":4951815451746,"filename":"bundle.zip","originalName":"bundle.zip","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (8,'kept','01a2adfe-4462-7000-a254-86c2abf9480a','{"v":1,"type":"accepted","at":1798215451748,"size":214,"sha256":"ae2c6a4adf0ac5e2b03cceebbd2bc14ae0976e9e62c59da696143c4b883401f6","mimeType":"application/zip"}');
INSERT INTO satchel_events VALUES (9,'kept','01a2adfe-4462-7000-a254-86c2abf9480a','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (10,'kept','01a2adfe-4462-7000-a254-86c2abf9480a','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":149,"role":"content"},{"path":"members/a.csv","mimeType":"text/csv","size":8,"role":"member"},{"path":"members/b.pdf","mimeType":"application/pdf","size":8,"role":"member"},{"path":"converted/members/a.csv/content.md","mimeType":"text/markdown","size":34,"role":"member-content"}]}');
INSERT INTO satchel_events VALUES (11,'kept','01a2adfe-4462-7000-a254-86c2abf9480a','{"v":1,"type":"finished","at":1798215451779,"report":{"extractedContent":"- a.csv (8B): [converted](converted/members/a.csv/content.md)\n- b.pdf (8B): not converted (corrupt). The PDF is damaged: no page of it can be found.","capabilities":{"text":true,"truncated":true},"warnings":[{"code":"member-failed","message":"b.pdf: The PDF is damaged: no page of it can be found."}],"pages":null}}');
INSERT INTO satchel_events VALUES (12,'kept','01a2adfe-44a0-7000-8395-49e1669cf199','{"v":1,"type":"opened","at":1798215451808,"expiresAt":4951815451808,"filename":"cut.pdf","originalName":"cut.pdf","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (13,'kept','01a2adfe-44a0-7000-8395-49e1669cf199','{"v":1,"type":"accepted","at":1798215451810,"size":9,"sha256":"0716f9264c9fe19f5d7455276107f3ddcc1d3497f63d60689a73558ae8a1bf5e","mimeType":"application/pdf"}');
INSERT INTO satchel_events VALUES (14,'kept','01a2adfe-44a0-7000-8395-49e1669cf199','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (15,'kept','01a2adfe-44a0-7000-8395-49e1669cf199','{"v":1,"type":"failed","at":1798215451815,"error":{"code":"corrupt","message":"The PDF is damaged: no page of it can be found."}}');
INSERT INTO satchel_events VALUES (16,'kept','01a2adfe-44ca-7000-bfd7-b3c235ce1daf','{"v":1,"type":"opened","at":1798215451850,"expiresAt":4951815451850,"filename":"Přehled.txt","originalName":"Přehled.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (17,'kept','01a2adfe-44ca-7000-bfd7-b3c235ce1daf','{"v":1,"type":"accepted","at":1798215451852,"size":18,"sha256":"0d4fcb24a723ff68dcc98744212549cce04635ce52e44d0d1cc7b89eb5ef75c9","mimeType":"text/plain"}');
INSERT INTO satchel_events VALUES (18,'kept','01a2adfe-44ca-7000-bfd7-b3c235ce1daf','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (19,'kept','01a2adfe-44ca-7000-bfd7-b3c235ce1daf','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":19,"role":"content"}]}');
INSERT INTO satchel_events VALUES (20,'kept','01a2adfe-44ca-7000-bfd7-b3c235ce1daf','{"v":1,"type":"finished","at":1798215451857,"report":{"extractedContent":"Used in a message.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO satchel_events VALUES (21,'kept','01a2adfe-44f0-7000-9c0d-069b3ae8a29c','{"v":1,"type":"opened","at":1798215451888,"expiresAt":4951815451888,"filename":"stored.txt","originalName":"stored.txt","mimeType":null,"size":18,"sha256":null,"blobRef":"sessions/kept/e90bcffe-f86e-4857-b681-43cef60f6412","keyHash":null}');
INSERT INTO satchel_events VALUES (22,'kept','01a2adfe-44f0-7000-9c0d-069b3ae8a29c','{"v":1,"type":"held","refs":["sessions/kept/e90bcffe-f86e-4857-b681-43cef60f6412"]}');
INSERT INTO satchel_events VALUES (23,'kept','.blob.6ebe48959bf177d28ac2772286a7591bb949769373e2bb9dcb797648008cc443','{"v":1,"uploadId":"01a2adfe-44f0-7000-9c0d-069b3ae8a29c"}');
INSERT INTO satchel_events VALUES (24,'kept','01a2adfe-44f0-7000-9c0d-069b3ae8a29c','{"v":1,"type":"partsBegun","token":"O2iL-tBMcyuJ5ly4Q5KEKad7AkeaI2oTa__DYcYfZI6A5zgUKT47qElkyInqWI5HKj-XrZab7uMuCS71EX5uy6c_Ju2f9MpVLy0nC5Vxf-LE_RGsPYM4r8lhUSvaUgqh79_p4AU7fDrNYgOX3eceHiG1idQCQaGeS1AVqdHiWZ0","partSize":8388608}');
INSERT INTO satchel_events VALUES (25,'kept','01a2adfe-44f0-7000-9c0d-069b3ae8a29c','{"v":1,"type":"partStored","number":1,"receipt":"NLF3fyTSBzKXCIv9dUFV54SCR_rDl9mXAyCJuwB6x7ERUhukaI93lSuuWqrkKzlmLvn4PBuk-MRy-1U9mxT4Y0shdPPTfhQiH4r9M6La1PWlaPCmy3qu61eRarN3MxHEgTXWSPqoOUOL3L5OrsZbGivR5tGpvqCS4_dQOEK8PUk","expiresAt":4951815451954}');
INSERT INTO satchel_events VALUES (26,'kept','01a2adfe-44f0-7000-9c0d-069b3ae8a29c','{"v":1,"type":"accepted","at":1798215451976,"size":18,"sha256":null,"mimeType":"text/plain"}');
INSERT INTO satchel_events VALUES (27,'kept','01a2adfe-44f0-7000-9c0d-069b3ae8a29c','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (28,'kept','01a2adfe-44f0-7000-9c0d-069b3ae8a29c','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":19,"role":"content"}]}');
INSERT INTO satchel_events VALUES (29,'kept','01a2adfe-44f0-7000-9c0d-069b3ae8a29c','{"v":1,"type":"finished","at":1798215451990,"report":{"extractedContent":"In the blob store.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO satchel_events VALUES (35,'kept','01a2adfe-4585-7000-a269-455717a25126','{"v":1,"type":"opened","at":1798215452037,"expiresAt":4951815452037,"filename":"keyed.txt","originalName":"keyed.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":"200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e"}');
INSERT INTO satchel_events VALUES (36,'kept','.key.200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e','{"v":1,"uploadId":"01a2adfe-4585-7000-a269-455717a25126"}');
INSERT INTO satchel_events VALUES (37,'kept','01a2adfe-4585-7000-a269-455717a25126','{"v":1,"type":"accepted","at":1798215452039,"size":5,"sha256":"1ecc29d466f1a275dd97e59a99dd549a0b182b9e34274787beafca2a0cea76c0","mimeType":"text/plain"}');
INSERT INTO satchel_events VALUES (38,'kept','01a2adfe-4585-7000-a269-455717a25126','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (39,'kept','01a2adfe-4585-7000-a269-455717a25126','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":6,"role":"content"}]}');
INSERT INTO satchel_events VALUES (40,'kept','01a2adfe-4585-7000-a269-455717a25126','{"v":1,"type":"finished","at":1798215452042,"report":{"extractedContent":"Once.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO satchel_events VALUES (41,'kept','01a2adfe-44ca-7000-bfd7-b3c235ce1daf','{"v":1,"type":"used","messageId":"m1"}');
INSERT INTO satchel_events VALUES (42,'kept','01a2adfe-4565-7000-b58b-a320a0a51f4d','{"v":1,"type":"opened","at":1798215452005,"expiresAt":4951815452005,"filename":"deleted.txt","originalName":"deleted.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (43,'kept','01a2adfe-4565-7000-b58b-a320a0a51f4d','{"v":1,"type":"accepted","at":1798215452006,"size":5,"sha256":"b39d7edaab407c860193a9bccea37b41cc6d7f35256f6a3566ace522a9f2cacc","mimeType":"text/plain"}');
INSERT INTO satchel_events VALUES (44,'kept','01a2adfe-4565-7000-b58b-a320a0a51f4d','{"v":1,"type":"deleted"}');
INSERT INTO satchel_events VALUES (45,'kept','01a2adfe-462d-7000-bdb4-0cf353f0886b','{"v":1,"type":"opened","at":1798215452205,"expiresAt":4951815452205,"filename":"half.bin","originalName":"half.bin","mimeType":null,"size":5242894,"sha256":null,"blobRef":"sessions/kept/44404532-7745-46dc-ac86-00201eb03e88","keyHash":null}');
INSERT INTO satchel_events VALUES (46,'kept','01a2adfe-462d-7000-bdb4-0cf353f0886b','{"v":1,"type":"held","refs":["sessions/kept/44404532-7745-46dc-ac86-00201eb03e88"]}');
INSERT INTO satchel_events VALUES (47,'kept','.blob.e6b90093e117ad5fb20ec4cc1adbe6f3a8cb13f046af19fe48536d606e1636ab','{"v":1,"uploadId":"01a2adfe-462d-7000-bdb4-0cf353f0886b"}');
INSERT INTO satchel_events VALUES (48,'kept','01a2adfe-462d-7000-bdb4-0cf353f0886b','{"v":1,"type":"partsBegun","token":"eG9q8Zjl0wyVZOmmERWlOgN2J3iPo5OP_IT8e0QKfGgj7_s4vEY3suIxdUAMz0nDj5WrvZDRyXFgykeebakunrlSXel6YMnzOpAtU7znWjPNm-5tVfeOe-OC7yeWBefQaZDJu1zBd_uu34ynyU75jRdqsXF8gAbKM6BF89VDx1Y","partSize":5242880}');
INSERT INTO satchel_events VALUES (49,'kept','01a2adfe-462d-7000-bdb4-0cf353f0886b','{"v":1,"type":"partStored","number":2,"receipt":"vm8k8ClsfotNaV4JiAnGLSvdqdxIV9kY8PA2YHXfNzd7JuxMpliZIDuZLAqODaTrqv7Ess45Kf3MAsjX3TzCH2-q5mEQXP3yXQmVtT_QXcQMvsFU6tG3dmRvsvdGh-tp9I1Fd_vtl_3JAGQ5l9hGt3QIJGZvnrXF-HB9wbtelEM","expiresAt":4951815452230}');
INSERT INTO satchel_events VALUES (50,'kept','.derived.564','{"v":1,"from":{"sha256":"cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486","size":564},"to":{"sha256":"cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486","size":564},"path":".documents/cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486.pdf"}');
INSERT INTO satchel_events VALUES (51,'kept','memo.7bf988bca9287ca9a2fbefd48e29ef5cbf2b26db','{"location":"Original","sha256":"cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486","size":564,"facts":{"Pdf":{"pages":1}}}');
INSERT INTO satchel_events VALUES (52,'kept','01a2adfe-466d-7000-a8b6-8ef90056cfe1','{"v":1,"type":"opened","at":1798215452269,"expiresAt":4951815452269,"filename":"queued.txt","originalName":"queued.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (53,'kept','01a2adfe-466d-7000-a8b6-8ef90056cfe1','{"v":1,"type":"accepted","at":1798215452271,"size":16,"sha256":"f2d1745346b1631375342ddb95c1abf7aa4aba3fc2586d15836b77f23aec2dbe","mimeType":"text/plain"}');
CREATE INDEX satchel_events_by_log ON satchel_events (session, name, id);
CREATE TABLE satchel_files (
    session TEXT, path TEXT, content TEXT NOT NULL, size INTEGER NOT NULL,
    PRIMARY KEY (session, path)
  ) WITHOUT ROWID;
INSERT INTO satchel_files VALUES ('kept','.documents/cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486.pdf','2c94435d-0c74-4f5c-9f82-d6bd7e898b8f',564);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-43dd-7000-831a-1f5353c43ed3/content.md','175f5e8e-2b90-480e-a8dd-b90ec1299e9d',33);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-43dd-7000-831a-1f5353c43ed3/meta.json','58e37e91-0042-47bb-bcde-546555a9db68',704);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-43dd-7000-831a-1f5353c43ed3/report.pdf','c72b739b-be96-45ac-b3b9-726ecdea6512',564);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-4462-7000-a254-86c2abf9480a/bundle.zip','49c618c4-1f88-4fbc-8201-dd83c418be2d',214);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-4462-7000-a254-86c2abf9480a/content.md','3ba769fe-4848-412f-a45b-1880d6e6b68a',149);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-4462-7000-a254-86c2abf9480a/converted/members/a.csv/content.md','3616977f-bdd1-4fcc-ad96-ce0ea1e2ed22',34);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-4462-7000-a254-86c2abf9480a/members/a.csv','55062b0f-882a-4450-ae33-56496337958e',8);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-4462-7000-a254-86c2abf9480a/members/b.pdf','5c53db9f-d085-48c1-a2d5-76a5d1e0098b',8);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-4462-7000-a254-86c2abf9480a/meta.json','864dc0d2-4e51-46e5-acca-989949e6da8f',1286);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-44a0-7000-8395-49e1669cf199/cut.pdf','9eaad34a-96a4-4dc7-bfcf-99e9e0748aff',9);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-44a0-7000-8395-49e1669cf199/meta.json','987d078f-202f-432e-b7d1-fefee93922e3',451);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-44ca-7000-bfd7-b3c235ce1daf/Přehled.txt','7d79c50a-afb7-4971-a585-f922f289e4b5',18);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-44ca-7000-bfd7-b3c235ce1daf/content.md','4ecbf661-816b-4050-9f98-ff43d24bbe96',19);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-44ca-7000-bfd7-b3c235ce1daf/meta.json','024c6d6d-2140-4c61-adc7-914e06a95e6d',688);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-44f0-7000-9c0d-069b3ae8a29c/content.md','081fe50f-958b-4836-a6dd-fc58f9951464',19);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-44f0-7000-9c0d-069b3ae8a29c/meta.json','c594c5a3-043b-42a5-86a1-d061eef81b65',715);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-4565-7000-b58b-a320a0a51f4d/meta.json','ba966f1a-7d99-4fef-ba04-b549c36082b7',310);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-4585-7000-a269-455717a25126/content.md','2f75e423-adfb-4a76-9977-2e83e5be1006',6);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-4585-7000-a269-455717a25126/keyed.txt','1d00485e-010d-4802-81cc-b4570ffb6b79',5);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-4585-7000-a269-455717a25126/meta.json','86efce5e-ea74-4014-acd0-127bd0c0366d',640);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-466d-7000-a8b6-8ef90056cfe1/meta.json','2e609bcd-14d6-4af6-b96e-95a7bfc28466',312);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2adfe-466d-7000-a8b6-8ef90056cfe1/queued.txt','7daff2ac-7829-460e-8aea-ec54f1128ca6',16);
CREATE TABLE satchel_chunks (
    content TEXT, number INTEGER, bytes BLOB NOT NULL, PRIMARY KEY (content, number)
  );
INSERT INTO satchel_chunks VALUES ('c72b739b-be96-45ac-b3b9-726ecdea6512',0,CAST('%PDF-1.7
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
INSERT INTO satchel_chunks VALUES ('175f5e8e-2b90-480e-a8dd-b90ec1299e9d',0,CAST('<!-- page 1 -->

Still readable.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('58e37e91-0042-47bb-bcde-546555a9db68',0,CAST('{
  "uploadId": "01a2adfe-43dd-7000-831a-1f5353c43ed3",
  "sessionId": "kept",
  "filename": "report.pdf",
  "mimeType": "application/pdf",
  "size": 564,
  "path": "uploads/01a2adfe-43dd-7000-831a-1f5353c43ed3/report.pdf",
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
  "createdAt": 1798215451612,
  "completedAt": 1798215451696,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('49c618c4-1f88-4fbc-8201-dd83c418be2d',0,X'504b0304140000000800000000007b07970a0a0000000800000005000000612e6373764bd449e232d431e20200504b03041400000008000000000018eb50700a0000000800000005000000622e706466530d7071d335d4330700504b01021400140000000800000000007b07970a0a00000008000000050000000000000000000000000000000000612e637376504b010214001400000008000000000018eb50700a0000000800000005000000000000000000000000002d000000622e706466504b05060000000002000200660000005a0000000000');
INSERT INTO satchel_chunks VALUES ('55062b0f-882a-4450-ae33-56496337958e',0,CAST('a,b
1,2
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('5c53db9f-d085-48c1-a2d5-76a5d1e0098b',0,CAST('%PDF-1.7' AS BLOB));
INSERT INTO satchel_chunks VALUES ('3616977f-bdd1-4fcc-ad96-ce0ea1e2ed22',0,CAST('| a | b |
| --- | --- |
| 1 | 2 |
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('3ba769fe-4848-412f-a45b-1880d6e6b68a',0,CAST('- a.csv (8B): [converted](converted/members/a.csv/content.md)
- b.pdf (8B): not converted (corrupt). The PDF is damaged: no page of it can be found.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('864dc0d2-4e51-46e5-acca-989949e6da8f',0,CAST('{
  "uploadId": "01a2adfe-4462-7000-a254-86c2abf9480a",
  "sessionId": "kept",
  "filename": "bundle.zip",
  "mimeType": "application/zip",
  "size": 214,
  "path": "uploads/01a2adfe-4462-7000-a254-86c2abf9480a/bundle.zip",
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
  "createdAt": 1798215451746,
  "completedAt": 1798215451779,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('9eaad34a-96a4-4dc7-bfcf-99e9e0748aff',0,CAST('%PDF-1.7
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('987d078f-202f-432e-b7d1-fefee93922e3',0,CAST('{
  "uploadId": "01a2adfe-44a0-7000-8395-49e1669cf199",
  "sessionId": "kept",
  "filename": "cut.pdf",
  "mimeType": "application/pdf",
  "size": 9,
  "path": "uploads/01a2adfe-44a0-7000-8395-49e1669cf199/cut.pdf",
  "status": "failed",
  "source": {
    "kind": "file"
  },
  "attempts": 1,
  "error": "The PDF is damaged: no page of it can be found.",
  "createdAt": 1798215451808,
  "completedAt": 1798215451815,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('7d79c50a-afb7-4971-a585-f922f289e4b5',0,CAST('Used in a message.' AS BLOB));
INSERT INTO satchel_chunks VALUES ('4ecbf661-816b-4050-9f98-ff43d24bbe96',0,CAST('Used in a message.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('081fe50f-958b-4836-a6dd-fc58f9951464',0,CAST('In the blob store.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('c594c5a3-043b-42a5-86a1-d061eef81b65',0,CAST('{
  "uploadId": "01a2adfe-44f0-7000-9c0d-069b3ae8a29c",
  "sessionId": "kept",
  "filename": "stored.txt",
  "mimeType": "text/plain",
  "size": 18,
  "path": "uploads/01a2adfe-44f0-7000-9c0d-069b3ae8a29c",
  "status": "ready",
  "source": {
    "kind": "blob",
    "blobRef": "sessions/kept/e90bcffe-f86e-4857-b681-43cef60f6412"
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
  "createdAt": 1798215451888,
  "completedAt": 1798215451990,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('1d00485e-010d-4802-81cc-b4570ffb6b79',0,CAST('Once.' AS BLOB));
INSERT INTO satchel_chunks VALUES ('2f75e423-adfb-4a76-9977-2e83e5be1006',0,CAST('Once.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('86efce5e-ea74-4014-acd0-127bd0c0366d',0,CAST('{
  "uploadId": "01a2adfe-4585-7000-a269-455717a25126",
  "sessionId": "kept",
  "filename": "keyed.txt",
  "mimeType": "text/plain",
  "size": 5,
  "path": "uploads/01a2adfe-4585-7000-a269-455717a25126/keyed.txt",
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
  "createdAt": 1798215452037,
  "completedAt": 1798215452042,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('024c6d6d-2140-4c61-adc7-914e06a95e6d',0,CAST('{
  "uploadId": "01a2adfe-44ca-7000-bfd7-b3c235ce1daf",
  "sessionId": "kept",
  "filename": "Přehled.txt",
  "mimeType": "text/plain",
  "size": 18,
  "path": "uploads/01a2adfe-44ca-7000-bfd7-b3c235ce1daf/Přehled.txt",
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
  "createdAt": 1798215451850,
  "completedAt": 1798215451857,
  "usedInMessageId": "m1",
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('ba966f1a-7d99-4fef-ba04-b549c36082b7',0,CAST('{
  "uploadId": "01a2adfe-4565-7000-b58b-a320a0a51f4d",
  "sessionId": "kept",
  "filename": "deleted.txt",
  "mimeType": "text/plain",
  "size": 5,
  "path": "uploads/01a2adfe-4565-7000-b58b-a320a0a51f4d/deleted.txt",
  "status": "deleted",
  "source": {
    "kind": "file"
  },
  "createdAt": 1798215452005
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('2c94435d-0c74-4f5c-9f82-d6bd7e898b8f',0,CAST('%PDF-1.7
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
INSERT INTO satchel_chunks VALUES ('7daff2ac-7829-460e-8aea-ec54f1128ca6',0,CAST('Still to be run.' AS BLOB));
INSERT INTO satchel_chunks VALUES ('2e609bcd-14d6-4af6-b96e-95a7bfc28466',0,CAST('{
  "uploadId": "01a2adfe-466d-7000-a8b6-8ef90056cfe1",
  "sessionId": "kept",
  "filename": "queued.txt",
  "mimeType": "text/plain",
  "size": 16,
  "path": "uploads/01a2adfe-466d-7000-a8b6-8ef90056cfe1/queued.txt",
  "status": "processing",
  "source": {
    "kind": "file"
  },
  "createdAt": 1798215452269
}' AS BLOB));
CREATE TABLE satchel_drafts (content TEXT PRIMARY KEY) WITHOUT ROWID;
