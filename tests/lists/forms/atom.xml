<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://example.org/f/">
<link rel="self" href="https://example.org/feed"/>
<entry><link href="https://example.org/page"/><link rel="enclosure" href="a.zip"/></entry>
</feed>
