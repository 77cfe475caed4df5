#include "weir-file-format.h"

#include <string.h>

#include "weir-file-name.h"

/* The system's MIME database is not asked, because it differs from one machine to the next, and
 * takes extensions for images that people who handle data use for text, such as .hdr and .pcd.
 * Extensions that are joined by a slash name one and the same format. */
static const struct
{
  WeirFormat format;
  const char *extensions;
} formats[] = {
  { WEIR_FORMAT_GZIP, " gz/gzip/tgz/bgz bam bcf csi crai mgz rda/rdata rds svgz tbi " },
  { WEIR_FORMAT_BINARY,
    " 7z apk bz2/tbz/tbz2 cab cpio deb dmg jar lz lz4 lzma rar rpm tar whl xz/txz z zip zst/tzst "
    "docx epub odp ods odt pdf pptx xlsx "
    "avif bmp cr2 djvu dng exr gif heic/heif jp2/j2k jpg/jpeg/jpe jxl nef png psd tga tif/tiff webp "
    "flac mkv mov mp3 mp4 ogg wav webm "
    "arrow/feather avro bai bigwig/bw bufr cram dcm fast5 fit/fits gguf gpkg grb/grb2/grib/grib2 "
    "h5/hdf5/he5 h5ad hdf kmz laz nc/nc4 npy npz onnx orc parquet safetensors shp sra " },
  { WEIR_FORMAT_TABLE, " csv geojson json jsonl ndjson tsv " },
  { WEIR_FORMAT_TEXT,
    " asc bib c cpp css gml gpx h htm html ics ini ipynb java js kml log md pl py r rdf rss rst sh "
    "sql srt svg tex toml ttl txt vtt xhtml xml xsd yaml yml "
    "bed fa fasta fastq fna fq gff gff3 gtf sam vcf " },
};

/* Returns where the name's format begins in the table, or NULL if the table does not have it. */
static const char *
find_format (const char *name, WeirFormat *format)
{
  g_autofree char *extension = name != NULL ? weir_file_name_dup_extension (name) : NULL;

  *format = WEIR_FORMAT_UNKNOWN;
  if (extension == NULL || extension[0] == '\0' || strpbrk (extension, " /") != NULL)
    return NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    for (const char *found = strstr (formats[i].extensions, extension); found != NULL;
         found = strstr (found + 1, extension))
      if (!g_ascii_isalnum (found[-1]) && !g_ascii_isalnum (found[strlen (extension)]))
        {
          *format = formats[i].format;
          return memrchr (formats[i].extensions, ' ', found - formats[i].extensions);
        }
  return NULL;
}

WeirFormat
weir_format_of_name (const char *name)
{
  WeirFormat format;

  find_format (name, &format);
  return format;
}

gboolean
weir_format_is_binary (WeirFormat format)
{
  return format == WEIR_FORMAT_BINARY || format == WEIR_FORMAT_GZIP;
}

gboolean
weir_format_has_signature (const guint8 *start, gsize size)
{
  /* Only these binary formats can look like text for long. Shorter marks, such as "BM", also
   * begin sentences. */
  static const char *const marks[] = { "%PDF-", "SIMPLE  =", "!<arch>\n" };

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (size >= strlen (marks[i]) && memcmp (start, marks[i], strlen (marks[i])) == 0)
      return TRUE;
  return FALSE;
}

gboolean
weir_format_differs (const char *name, const char *other)
{
  WeirFormat format;
  WeirFormat other_format;

  return find_format (name, &format) != find_format (other, &other_format) &&
         weir_format_is_binary (format) && weir_format_is_binary (other_format);
}
