<metalink version="3.0" xmlns="http://www.metalinker.org/"><files>
<file name="a.rpm"><verification><hash type="md5">0cc175b9c0f1b6a831c399e269772661</hash></verification><resources>
<url type="bittorrent" preference="100">https://example.org/a.torrent</url>
<url type="https" preference="10">https://example.org/slow</url><url type="https" preference="90">https://example.org/fast</url>
</resources></file>
<file name="b.rpm"/>
</files></metalink>
