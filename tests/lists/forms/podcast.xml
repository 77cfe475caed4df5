<?xml version="1.0"?>
<rss version="2.0"><channel><link>https://example.org/</link><image><url>https://example.org/logo.png</url></image>
<item><title>Q&A&nbsp;</title><link>https://example.org/1</link>
<enclosure url="https://example.org/1.mp3?a=1&b=2&amp;c=3" length="500"/></item>
<item><title>Only words</title><link>https://example.org/2</link></item>
</channel></rss>
