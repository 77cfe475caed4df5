<ListBucketResult><IsTruncated>true</IsTruncated>
<Contents><Key>a/</Key><Size>0</Size></Contents>
<Contents><Key>a/b+c%2B%23.nc</Key><Size>5</Size><ETag>"x"</ETag></Contents>
<EncodingType>url</EncodingType></ListBucketResult>
