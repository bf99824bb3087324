CREATE TABLE satchel_format (version INTEGER PRIMARY KEY);
INSERT INTO satchel_format VALUES (1);
CREATE TABLE satchel_logs (
    session TEXT, name TEXT, version INTEGER NOT NULL, tag TEXT NOT NULL, due_at INTEGER,
    PRIMARY KEY (session, name)
  ) WITHOUT ROWID;
INSERT INTO satchel_logs VALUES ('kept','.blob.c5172c00e35800e46b63652fb14e995f143cd64c11e0fce12623435a02fd00d5',1,'holders',null);
INSERT INTO satchel_logs VALUES ('kept','.blob.ef4e5ef58a5cfbce2434a5cb0212838387e26aaacdae065cdcb3b614356ca92e',1,'holders',null);
INSERT INTO satchel_logs VALUES ('kept','.key.200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e',1,'holders',null);
INSERT INTO satchel_logs VALUES ('kept','.session',1,'session',null);
INSERT INTO satchel_logs VALUES ('kept','01a2add2-702b-7000-a21d-fba9eec2923e',4,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2add2-728a-7000-9658-a03e84b508cf',4,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2add2-7461-7000-820a-0f272e22f42d',4,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2add2-7529-7000-a788-3c1f4a5ec3f0',5,'used',null);
INSERT INTO satchel_logs VALUES ('kept','01a2add2-75d7-7000-9c81-bfb9780ac022',6,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2add2-7804-7000-ae9c-3e9563145006',6,'hidden',null);
INSERT INTO satchel_logs VALUES ('kept','01a2add2-7885-7000-8b5d-dd59473e0ea6',4,'pending',null);
INSERT INTO satchel_logs VALUES ('kept','01a2add2-7b42-7000-861e-b233c2e4a0aa',3,'hidden',4951812582308);
INSERT INTO satchel_logs VALUES ('kept','01a2add2-7bfc-7000-bc3b-5db902b4b0ed',2,'pending',1798212582398);
INSERT INTO satchel_logs VALUES ('kept','memo.7bf988bca9287ca9a2fbefd48e29ef5cbf2b26db',1,'memo',null);
CREATE INDEX satchel_logs_by_tag ON satchel_logs (session, tag, name);
CREATE INDEX satchel_logs_by_due_at ON satchel_logs (due_at) WHERE due_at IS NOT NULL;
CREATE TABLE satchel_events (
    id INTEGER PRIMARY KEY, session TEXT NOT NULL, name TEXT NOT NULL, event TEXT NOT NULL
  );
INSERT INTO satchel_events VALUES (1,'kept','.session','{"v":1,"type":"open"}');
INSERT INTO satchel_events VALUES (2,'kept','01a2add2-702b-7000-a21d-fba9eec2923e','{"v":1,"type":"opened","at":1798212579369,"expiresAt":4951812579369,"filename":"report.pdf","originalName":"report.pdf","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (3,'kept','01a2add2-702b-7000-a21d-fba9eec2923e','{"v":1,"type":"accepted","at":1798212579460,"size":564,"sha256":"cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486","mimeType":"application/pdf"}');
INSERT INTO satchel_events VALUES (4,'kept','01a2add2-702b-7000-a21d-fba9eec2923e','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (5,'kept','01a2add2-702b-7000-a21d-fba9eec2923e','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":33,"role":"content"}]}');
INSERT INTO satchel_events VALUES (6,'kept','01a2add2-702b-7000-a21d-fba9eec2923e','{"v":1,"type":"finished","at":1798212579701,"report":{"extractedContent":"<!-- page 1 -->\n\nStill readable.","capabilities":{"text":true,"pagesProcessed":1},"warnings":[],"pages":1}}');
INSERT INTO satchel_events VALUES (7,'kept','01a2add2-728a-7000-9658-a03e84b508cf','{"v":1,"type":"opened","at":1798212579978,"expiresAt":4951812579978,"filename":"bundle.zip","originalName":"bundle.zip","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (8,'kept','01a2add2-728a-7000-9658-a03e84b508cf','{"v":1,"type":"accepted","at":1798212580016,"size":214,"sha256":"ae2c6a4adf0ac5e2b03cceebbd2bc14ae0976e9e62c59da696143c4b883401f6","mimeType":"application/zip"}');
INSERT INTO satchel_events VALUES (9,'kept','01a2add2-728a-7000-9658-a03e84b508cf','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (10,'kept','01a2add2-728a-7000-9658-a03e84b508cf','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":149,"role":"content"},{"path":"members/a.csv","mimeType":"text/csv","size":8,"role":"member"},{"path":"members/b.pdf","mimeType":"application/pdf","size":8,"role":"member"},{"path":"converted/members/a.csv/content.md","mimeType":"text/markdown","size":34,"role":"member-content"}]}');
INSERT INTO satchel_events VALUES (11,'kept','01a2add2-728a-7000-9658-a03e84b508cf','{"v":1,"type":"finished","at":1798212580334,"report":{"extractedContent":"- a.csv (8B): [converted](converted/members/a.csv/content.md)\n- b.pdf (8B): not converted (corrupt). The PDF is damaged: no page of it can be found.","capabilities":{"text":true,"truncated":true},"warnings":[{"code":"member-failed","message":"b.pdf: The PDF is damaged: no page of it can be found."}],"pages":null}}');
INSERT INTO satchel_events VALUES (12,'kept','01a2add2-7461-7000-820a-0f272e22f42d','{"v":1,"type":"opened","at":1798212580449,"expiresAt":4951812580449,"filename":"cut.pdf","originalName":"cut.pdf","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (13,'kept','01a2add2-7461-7000-820a-0f272e22f42d','{"v":1,"type":"accepted","at":1798212580451,"size":9,"sha256":"0716f9264c9fe19f5d7455276107f3ddcc1d3497f63d60689a73558ae8a1bf5e","mimeType":"application/pdf"}');
INSERT INTO satchel_events VALUES (14,'kept','01a2add2-7461-7000-820a-0f272e22f42d','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (15,'kept','01a2add2-7461-7000-820a-0f272e22f42d','{"v":1,"type":"failed","at":1798212580498,"error":{"code":"corrupt","message":"The PDF is damaged: no page of it can be found."}}');
INSERT INTO satchel_events VALUES (16,'kept','01a2add2-7529-7000-a788-3c1f4a5ec3f0','{"v":1,"type":"opened","at":1798212580649,"expiresAt":4951812580649,"filename":"Přehled.txt","originalName":"Přehled.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (17,'kept','01a2add2-7529-7000-a788-3c1f4a5ec3f0','{"v":1,"type":"accepted","at":1798212580650,"size":18,"sha256":"0d4fcb24a723ff68dcc98744212549cce04635ce52e44d0d1cc7b89eb5ef75c9","mimeType":"text/plain"}');
INSERT INTO satchel_events VALUES (18,'kept','01a2add2-7529-7000-a788-3c1f4a5ec3f0','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (19,'kept','01a2add2-7529-7000-a788-3c1f4a5ec3f0','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":19,"role":"content"}]}');
INSERT INTO satchel_events VALUES (20,'kept','01a2add2-7529-7000-a788-3c1f4a5ec3f0','{"v":1,"type":"finished","at":1798212580699,"report":{"extractedContent":"Used in a message.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO satchel_events VALUES (21,'kept','01a2add2-75d7-7000-9c81-bfb9780ac022','{"v":1,"type":"opened","at":1798212580822,"expiresAt":4951812580822,"filename":"stored.txt","originalName":"stored.txt","mimeType":null,"size":18,"sha256":null,"blobRef":"sessions/kept/0d946bba-8fda-4af2-84a0-ff118907049f","keyHash":null}');
INSERT INTO satchel_events VALUES (22,'kept','01a2add2-75d7-7000-9c81-bfb9780ac022','{"v":1,"type":"held","refs":["sessions/kept/0d946bba-8fda-4af2-84a0-ff118907049f"]}');
INSERT INTO satchel_events VALUES (23,'kept','.blob.c5172c00e35800e46b63652fb14e995f143cd64c11e0fce12623435a02fd00d5','{"v":1,"uploadId":"01a2add2-75d7-7000-9c81-bfb9780ac022"}');
INSERT INTO satchel_events VALUES (24,'kept','01a2add2-75d7-7000-9c81-bfb9780ac022','{"v":1,"type":"partsBegun","token":"QDlXLb6SjtmQpxXX0mxYkA92ZrvzynYO18QlboWUtKQoR1T2ymi5ULGQSY5C4f3FeB4KGM4g9-Xj428fp4RF5vuRrRyLQwMtj1AChs0kQDh3RhQMSBhsOvWZYyZWX8lrKExp4AgCegPB-Y4Gg2L1Zw8caUhOq5GCzjBsT2QkrcY","partSize":8388608}');
INSERT INTO satchel_events VALUES (25,'kept','01a2add2-75d7-7000-9c81-bfb9780ac022','{"v":1,"type":"partStored","number":1,"receipt":"M3HNYONbxjrDw7pnluu_T--46q68l3BiDofwAFLuX6Nst085A4FwxE3rD29t2dS-RPhMcSyWNI_6qtMB3MSo_DMpP73O3JxnNTq9HeKmAlIbI3EyoOLbcZO6uPaFJ-Si6SjXnDVzDCp1SaJ_8jsp6DzbZVutAJ49P-d4t_UrFEY","expiresAt":4951812581119}');
INSERT INTO satchel_events VALUES (26,'kept','01a2add2-75d7-7000-9c81-bfb9780ac022','{"v":1,"type":"accepted","at":1798212581230,"size":18,"sha256":null,"mimeType":"text/plain"}');
INSERT INTO satchel_events VALUES (27,'kept','01a2add2-75d7-7000-9c81-bfb9780ac022','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (28,'kept','01a2add2-75d7-7000-9c81-bfb9780ac022','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":19,"role":"content"}]}');
INSERT INTO satchel_events VALUES (29,'kept','01a2add2-75d7-7000-9c81-bfb9780ac022','{"v":1,"type":"finished","at":1798212581297,"report":{"extractedContent":"In the blob store.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO satchel_events VALUES (35,'kept','01a2add2-7885-7000-8b5d-dd59473e0ea6','{"v":1,"type":"opened","at":1798212581509,"expiresAt":4951812581509,"filename":"keyed.txt","originalName":"keyed.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":"200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e"}');
INSERT INTO satchel_events VALUES (36,'kept','.key.200651a8b2d5912f692db89468a7d47d86a3ed6844f48f1b15f2be1d9c9a7e5e','{"v":1,"uploadId":"01a2add2-7885-7000-8b5d-dd59473e0ea6"}');
INSERT INTO satchel_events VALUES (37,'kept','01a2add2-7885-7000-8b5d-dd59473e0ea6','{"v":1,"type":"accepted","at":1798212581536,"size":5,"sha256":"1ecc29d466f1a275dd97e59a99dd549a0b182b9e34274787beafca2a0cea76c0","mimeType":"text/plain"}');
INSERT INTO satchel_events VALUES (38,'kept','01a2add2-7885-7000-8b5d-dd59473e0ea6','{"v":1,"type":"started","attempt":1}');
INSERT INTO satchel_events VALUES (39,'kept','01a2add2-7885-7000-8b5d-dd59473e0ea6','{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":6,"role":"content"}]}');
INSERT INTO satchel_events VALUES (40,'kept','01a2add2-7885-7000-8b5d-dd59473e0ea6','{"v":1,"type":"finished","at":1798212581562,"report":{"extractedContent":"Once.","capabilities":{"text":true},"warnings":[],"pages":null}}');
INSERT INTO satchel_events VALUES (41,'kept','01a2add2-7529-7000-a788-3c1f4a5ec3f0','{"v":1,"type":"used","messageId":"m1"}');
INSERT INTO satchel_events VALUES (42,'kept','01a2add2-7804-7000-ae9c-3e9563145006','{"v":1,"type":"opened","at":1798212581380,"expiresAt":4951812581380,"filename":"deleted.txt","originalName":"deleted.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (43,'kept','01a2add2-7804-7000-ae9c-3e9563145006','{"v":1,"type":"accepted","at":1798212581381,"size":5,"sha256":"b39d7edaab407c860193a9bccea37b41cc6d7f35256f6a3566ace522a9f2cacc","mimeType":"text/plain"}');
INSERT INTO satchel_events VALUES (44,'kept','01a2add2-7804-7000-ae9c-3e9563145006','{"v":1,"type":"deleted"}');
INSERT INTO satchel_events VALUES (45,'kept','01a2add2-7b42-7000-861e-b233c2e4a0aa','{"v":1,"type":"opened","at":1798212582210,"expiresAt":4951812582210,"filename":"half.bin","originalName":"half.bin","mimeType":null,"size":5242894,"sha256":null,"blobRef":"sessions/kept/8c3a85e3-10a7-4b7f-9fdd-4d30026eb23f","keyHash":null}');
INSERT INTO satchel_events VALUES (46,'kept','01a2add2-7b42-7000-861e-b233c2e4a0aa','{"v":1,"type":"held","refs":["sessions/kept/8c3a85e3-10a7-4b7f-9fdd-4d30026eb23f"]}');
INSERT INTO satchel_events VALUES (47,'kept','.blob.ef4e5ef58a5cfbce2434a5cb0212838387e26aaacdae065cdcb3b614356ca92e','{"v":1,"uploadId":"01a2add2-7b42-7000-861e-b233c2e4a0aa"}');
INSERT INTO satchel_events VALUES (48,'kept','01a2add2-7b42-7000-861e-b233c2e4a0aa','{"v":1,"type":"partsBegun","token":"_QiRrKqyGBKhwNuRcKjgPB3ROXHiIB5_4-9wnP_bFGT9UfYUf0zf4Xsbw7bRmelsuIOpNO1u_SYNS-r7WonWdC8G62egTkGdmjwtpHbg2tpF4BuxES4rJxZTzpgm1PVqzdMt7HJIqM86RCDa4VYQrI_B-VfMbR-v_ONUgRH7OWw","partSize":5242880}');
INSERT INTO satchel_events VALUES (49,'kept','01a2add2-7b42-7000-861e-b233c2e4a0aa','{"v":1,"type":"partStored","number":2,"receipt":"mGoyfPQS--FLAzfs076I9X5OLEjntCPYZycPuIsGUzwbY28Up7BRgFoiTAWmxW8YlskqqgZphIVLqLaKOss4MU1hZfvbBnSN9tk-oxuIcuY41BDcU-GVdgOFPVn5UEmjXdEJu3GSMbt2iXE6reBi63kcMv5x9Iehh8pnKdYeNdQ","expiresAt":4951812582308}');
INSERT INTO satchel_events VALUES (50,'kept','memo.7bf988bca9287ca9a2fbefd48e29ef5cbf2b26db','{"location":"Original","sha256":"cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486","size":564,"facts":{"Pdf":{"pages":1}}}');
INSERT INTO satchel_events VALUES (51,'kept','01a2add2-7bfc-7000-bc3b-5db902b4b0ed','{"v":1,"type":"opened","at":1798212582393,"expiresAt":4951812582396,"filename":"queued.txt","originalName":"queued.txt","mimeType":"application/octet-stream","size":null,"sha256":null,"blobRef":null,"keyHash":null}');
INSERT INTO satchel_events VALUES (52,'kept','01a2add2-7bfc-7000-bc3b-5db902b4b0ed','{"v":1,"type":"accepted","at":1798212582398,"size":16,"sha256":"f2d1745346b1631375342ddb95c1abf7aa4aba3fc2586d15836b77f23aec2dbe","mimeType":"text/plain"}');
CREATE INDEX satchel_events_by_log ON satchel_events (session, name, id);
CREATE TABLE satchel_files (
    session TEXT, path TEXT, content TEXT NOT NULL, size INTEGER NOT NULL,
    PRIMARY KEY (session, path)
  ) WITHOUT ROWID;
INSERT INTO satchel_files VALUES ('kept','.documents/cb839fc0a0fe3958768bf78a9d9353ba80e5feff8d321b6a1be6f7c019669486.pdf','57a0a4d8-d2a6-4e97-bca8-99562bc15874',564);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-702b-7000-a21d-fba9eec2923e/content.md','67777783-4757-4c8b-b495-eec06e4304a6',33);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-702b-7000-a21d-fba9eec2923e/meta.json','16837a18-c218-4bee-bd71-44805a880e1e',704);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-702b-7000-a21d-fba9eec2923e/report.pdf','7ee06107-c4a7-4a6b-aae8-c4b85b61dad1',564);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-728a-7000-9658-a03e84b508cf/bundle.zip','42754a22-64cf-4512-9dfe-3104c5a06eb6',214);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-728a-7000-9658-a03e84b508cf/content.md','69e9e6be-5465-4376-b529-5aaae87b8458',149);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-728a-7000-9658-a03e84b508cf/converted/members/a.csv/content.md','5e8524a7-7d4b-4a46-80d5-c3bb0d9a2a0d',34);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-728a-7000-9658-a03e84b508cf/members/a.csv','69001fac-71a2-4cfc-99f8-ea5f468735cc',8);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-728a-7000-9658-a03e84b508cf/members/b.pdf','a226dd09-55ea-4305-a5fa-9064092a7cdf',8);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-728a-7000-9658-a03e84b508cf/meta.json','45ec4c99-e430-41d9-adbd-85fd3be0e146',1286);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-7461-7000-820a-0f272e22f42d/cut.pdf','2c83dd30-9f87-470b-8ad0-b488599708b7',9);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-7461-7000-820a-0f272e22f42d/meta.json','5cea2775-5254-46b3-8dff-b10cc4683bfa',451);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-7529-7000-a788-3c1f4a5ec3f0/Přehled.txt','55075a4a-adf7-41e9-8996-d4d8ca9331a0',18);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-7529-7000-a788-3c1f4a5ec3f0/content.md','bee7d6e8-47ac-487e-83a4-3f908647a7e5',19);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-7529-7000-a788-3c1f4a5ec3f0/meta.json','a2aec40d-06a3-4b40-9c1b-5a289fa62518',688);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-75d7-7000-9c81-bfb9780ac022/content.md','33938dd4-9043-4d31-9d0b-f702ece56c29',19);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-75d7-7000-9c81-bfb9780ac022/meta.json','8a4ec67d-c2be-473e-8c08-e704240af375',715);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-7804-7000-ae9c-3e9563145006/meta.json','55a72535-f3e8-4f34-b475-66cb2522f863',310);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-7885-7000-8b5d-dd59473e0ea6/content.md','b3098e2e-5abb-40ce-b1bd-7a682a805e8c',6);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-7885-7000-8b5d-dd59473e0ea6/keyed.txt','4e7730fe-0c97-45d8-9c15-54fc92b8108f',5);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-7885-7000-8b5d-dd59473e0ea6/meta.json','ab7b1621-c7e6-4fd5-be45-e0ca2f07816f',640);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-7bfc-7000-bc3b-5db902b4b0ed/meta.json','7ed291ed-5772-45b6-8e7c-6b0fce0c52db',312);
INSERT INTO satchel_files VALUES ('kept','uploads/01a2add2-7bfc-7000-bc3b-5db902b4b0ed/queued.txt','d6b7c821-f07e-473b-b14e-294a1a3cf9dc',16);
CREATE TABLE satchel_chunks (
    content TEXT, number INTEGER, bytes BLOB NOT NULL, PRIMARY KEY (content, number)
  );
INSERT INTO satchel_chunks VALUES ('7ee06107-c4a7-4a6b-aae8-c4b85b61dad1',0,CAST('%PDF-1.7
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
INSERT INTO satchel_chunks VALUES ('67777783-4757-4c8b-b495-eec06e4304a6',0,CAST('<!-- page 1 -->

Still readable.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('16837a18-c218-4bee-bd71-44805a880e1e',0,CAST('{
  "uploadId": "01a2add2-702b-7000-a21d-fba9eec2923e",
  "sessionId": "kept",
  "filename": "report.pdf",
  "mimeType": "application/pdf",
  "size": 564,
  "path": "uploads/01a2add2-702b-7000-a21d-fba9eec2923e/report.pdf",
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
  "createdAt": 1798212579369,
  "completedAt": 1798212579701,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('42754a22-64cf-4512-9dfe-3104c5a06eb6',0,X'504b0304140000000800000000007b07970a0a0000000800000005000000612e6373764bd449e232d431e20200504b03041400000008000000000018eb50700a0000000800000005000000622e706466530d7071d335d4330700504b01021400140000000800000000007b07970a0a00000008000000050000000000000000000000000000000000612e637376504b010214001400000008000000000018eb50700a0000000800000005000000000000000000000000002d000000622e706466504b05060000000002000200660000005a0000000000');
INSERT INTO satchel_chunks VALUES ('69001fac-71a2-4cfc-99f8-ea5f468735cc',0,CAST('a,b
1,2
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('a226dd09-55ea-4305-a5fa-9064092a7cdf',0,CAST('%PDF-1.7' AS BLOB));
INSERT INTO satchel_chunks VALUES ('5e8524a7-7d4b-4a46-80d5-c3bb0d9a2a0d',0,CAST('| a | b |
| --- | --- |
| 1 | 2 |
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('69e9e6be-5465-4376-b529-5aaae87b8458',0,CAST('- a.csv (8B): [converted](converted/members/a.csv/content.md)
- b.pdf (8B): not converted (corrupt). The PDF is damaged: no page of it can be found.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('45ec4c99-e430-41d9-adbd-85fd3be0e146',0,CAST('{
  "uploadId": "01a2add2-728a-7000-9658-a03e84b508cf",
  "sessionId": "kept",
  "filename": "bundle.zip",
  "mimeType": "application/zip",
  "size": 214,
  "path": "uploads/01a2add2-728a-7000-9658-a03e84b508cf/bundle.zip",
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
  "createdAt": 1798212579978,
  "completedAt": 1798212580334,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('2c83dd30-9f87-470b-8ad0-b488599708b7',0,CAST('%PDF-1.7
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('5cea2775-5254-46b3-8dff-b10cc4683bfa',0,CAST('{
  "uploadId": "01a2add2-7461-7000-820a-0f272e22f42d",
  "sessionId": "kept",
  "filename": "cut.pdf",
  "mimeType": "application/pdf",
  "size": 9,
  "path": "uploads/01a2add2-7461-7000-820a-0f272e22f42d/cut.pdf",
  "status": "failed",
  "source": {
    "kind": "file"
  },
  "attempts": 1,
  "error": "The PDF is damaged: no page of it can be found.",
  "createdAt": 1798212580449,
  "completedAt": 1798212580498,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('55075a4a-adf7-41e9-8996-d4d8ca9331a0',0,CAST('Used in a message.' AS BLOB));
INSERT INTO satchel_chunks VALUES ('bee7d6e8-47ac-487e-83a4-3f908647a7e5',0,CAST('Used in a message.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('33938dd4-9043-4d31-9d0b-f702ece56c29',0,CAST('In the blob store.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('8a4ec67d-c2be-473e-8c08-e704240af375',0,CAST('{
  "uploadId": "01a2add2-75d7-7000-9c81-bfb9780ac022",
  "sessionId": "kept",
  "filename": "stored.txt",
  "mimeType": "text/plain",
  "size": 18,
  "path": "uploads/01a2add2-75d7-7000-9c81-bfb9780ac022",
  "status": "ready",
  "source": {
    "kind": "blob",
    "blobRef": "sessions/kept/0d946bba-8fda-4af2-84a0-ff118907049f"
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
  "createdAt": 1798212580822,
  "completedAt": 1798212581297,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('4e7730fe-0c97-45d8-9c15-54fc92b8108f',0,CAST('Once.' AS BLOB));
INSERT INTO satchel_chunks VALUES ('b3098e2e-5abb-40ce-b1bd-7a682a805e8c',0,CAST('Once.
' AS BLOB));
INSERT INTO satchel_chunks VALUES ('ab7b1621-c7e6-4fd5-be45-e0ca2f07816f',0,CAST('{
  "uploadId": "01a2add2-7885-7000-8b5d-dd59473e0ea6",
  "sessionId": "kept",
  "filename": "keyed.txt",
  "mimeType": "text/plain",
  "size": 5,
  "path": "uploads/01a2add2-7885-7000-8b5d-dd59473e0ea6/keyed.txt",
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
  "createdAt": 1798212581509,
  "completedAt": 1798212581562,
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('a2aec40d-06a3-4b40-9c1b-5a289fa62518',0,CAST('{
  "uploadId": "01a2add2-7529-7000-a788-3c1f4a5ec3f0",
  "sessionId": "kept",
  "filename": "Přehled.txt",
  "mimeType": "text/plain",
  "size": 18,
  "path": "uploads/01a2add2-7529-7000-a788-3c1f4a5ec3f0/Přehled.txt",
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
  "createdAt": 1798212580649,
  "completedAt": 1798212580699,
  "usedInMessageId": "m1",
  "terminalEventPersisted": true
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('55a72535-f3e8-4f34-b475-66cb2522f863',0,CAST('{
  "uploadId": "01a2add2-7804-7000-ae9c-3e9563145006",
  "sessionId": "kept",
  "filename": "deleted.txt",
  "mimeType": "text/plain",
  "size": 5,
  "path": "uploads/01a2add2-7804-7000-ae9c-3e9563145006/deleted.txt",
  "status": "deleted",
  "source": {
    "kind": "file"
  },
  "createdAt": 1798212581380
}' AS BLOB));
INSERT INTO satchel_chunks VALUES ('57a0a4d8-d2a6-4e97-bca8-99562bc15874',0,CAST('%PDF-1.7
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
INSERT INTO satchel_chunks VALUES ('d6b7c821-f07e-473b-b14e-294a1a3cf9dc',0,CAST('Still to be run.' AS BLOB));
INSERT INTO satchel_chunks VALUES ('7ed291ed-5772-45b6-8e7c-6b0fce0c52db',0,CAST('{
  "uploadId": "01a2add2-7bfc-7000-bc3b-5db902b4b0ed",
  "sessionId": "kept",
  "filename": "queued.txt",
  "mimeType": "text/plain",
  "size": 16,
  "path": "uploads/01a2add2-7bfc-7000-bc3b-5db902b4b0ed/queued.txt",
  "status": "processing",
  "source": {
    "kind": "file"
  },
  "createdAt": 1798212582393
}' AS BLOB));
CREATE TABLE satchel_drafts (content TEXT PRIMARY KEY) WITHOUT ROWID;
