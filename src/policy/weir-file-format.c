#include "weir-file-format.h"

#include <gio/gio.h>
#include <string.h>

#include "weir-file-name.h"

/* Extensions that GIO does not know, or that mean something else to people who handle data. */
static const struct
{
  WeirFormat format;
  const char *extensions;
} exceptions[] = {
  { WEIR_FORMAT_GZIP, " bam bcf bgz csi crai gzip mgz rda rdata rds tbi " },
  { WEIR_FORMAT_BINARY,
    " arrow avro bai bigwig bufr bw cram dcm feather fast5 fit fits flac gguf gpkg grb grb2 grib "
    "grib2 h5 h5ad hdf hdf5 he5 laz mkv mov mp3 mp4 nc nc4 npy npz ogg onnx orc parquet "
    "pdf safetensors shp sra wav webm " },
  { WEIR_FORMAT_TABLE, " csv geojson json jsonl ndjson tsv " },
  { WEIR_FORMAT_TEXT, " bed fa fasta fastq fna fq gff gff3 gtf sam " },
  { WEIR_FORMAT_UNKNOWN,
    " a cur doc dxf eps fig ico pak pbm pgm pic pnm ppm raw rgb xbm xls xpm " },
};

static char *
guess_type (const char *name)
{
  g_autofree char *extension = weir_file_name_dup_extension (name);
  g_autofree char *plain = extension != NULL ? g_strconcat ("file.", extension, NULL) : NULL;

  return plain != NULL ? g_content_type_guess (plain, NULL, 0, NULL) : NULL;
}

WeirFormat
weir_format_of_name (const char *name)
{
  g_autofree char *extension = name != NULL ? weir_file_name_dup_extension (name) : NULL;
  g_autofree char *spaced = NULL;
  g_autofree char *type = NULL;
  g_autofree char *icon = NULL;

  if (extension == NULL || strchr (extension, ' ') != NULL)
    return WEIR_FORMAT_UNKNOWN;

  spaced = g_strconcat (" ", extension, " ", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (exceptions); i++)
    if (strstr (exceptions[i].extensions, spaced) != NULL)
      return exceptions[i].format;

  type = guess_type (name);
  if (g_content_type_is_a (type, "application/gzip"))
    return WEIR_FORMAT_GZIP;
  if (g_content_type_is_a (type, "text/plain"))
    return WEIR_FORMAT_TEXT;

  /* The icon is the only thing that all of GIO's archives have in common. */
  icon = g_content_type_get_generic_icon_name (type);
  if (g_str_has_prefix (type, "image/") || g_content_type_is_a (type, "application/zip") ||
      g_strcmp0 (icon, "package-x-generic") == 0)
    return WEIR_FORMAT_BINARY;
  return WEIR_FORMAT_UNKNOWN;
}

gboolean
weir_format_is_binary (WeirFormat format)
{
  return format == WEIR_FORMAT_BINARY || format == WEIR_FORMAT_GZIP;
}

gboolean
weir_format_has_signature (const guint8 *start, gsize size)
{
  /* Only these can go on as text for long. Shorter marks, such as "BM", also begin sentences. */
  static const char *const marks[] = { "%PDF-", "SIMPLE  =", "!<arch>\n" };

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (size >= strlen (marks[i]) && memcmp (start, marks[i], strlen (marks[i])) == 0)
      return TRUE;
  return FALSE;
}

gboolean
weir_format_differs (const char *name, const char *other)
{
  g_autofree char *type = guess_type (name);
  g_autofree char *other_type = guess_type (other);

  return weir_format_is_binary (weir_format_of_name (name)) &&
         weir_format_is_binary (weir_format_of_name (other)) && !g_str_equal (type, other_type);
}
