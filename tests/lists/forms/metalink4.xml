<?xml version="1.0"?>
<metalink xmlns="urn:ietf:params:xml:ns:metalink">
<file name="os/disk.iso"><size>900</size>
<hash type="md5">0cc175b9c0f1b6a831c399e269772661</hash><hash type="sha-256">ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb</hash>
<pieces length="5" type="sha-1"><hash>0cc175b9c0f1b6a831c399e269772661</hash></pieces>
<metaurl mediatype="torrent">https://example.org/t.torrent</metaurl>
<url priority="1">rsync://example.org/disk.iso</url><url priority="3">https://example.org/3</url><url priority="2">https://example.org/2</url>
</file>
</metalink>
