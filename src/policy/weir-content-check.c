#include "config.h"

#include "weir-content-check.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-file-format.h"
#include "weir-file-name.h"
#include "weir-web-page.h"
#include "weir-zip-link.h"

#define LFS_POINTER "version https://git-lfs.github.com/spec/"

/* A reply that is longer than this is no bare refusal. */
#define MAX_REFUSAL 256

/* ---- What the reply looks like ---- */

static gboolean
is_text (const guint8 *start, gsize size)
{
  for (gsize i = 0; i < size; i++)
    if (start[i] < ' ' && !g_ascii_isspace (start[i]))
      return FALSE;
  return TRUE;
}

static gboolean
is_gzip (const guint8 *start, gsize size)
{
  return size >= 2 && start[0] == 0x1f && start[1] == 0x8b;
}

static gboolean
is_labelled (const WeirContentClues *clues, const char *word)
{
  const char *type = clues->reply->content_type;
  const char *found = type != NULL ? strcasestr (type, word) : NULL;

  return found != NULL && found < type + strcspn (type, ";");
}

static gboolean
is_labelled_text (const WeirContentClues *clues)
{
  return is_labelled (clues, "text/") || is_labelled (clues, "json") ||
         is_labelled (clues, "/xml") || is_labelled (clues, "+xml");
}

/* ---- What was expected ---- */

/* Returns the name in "get.php?file=d.nc" or in "files/d.nc/content", or NULL. */
static char *
dup_name_inside (const char *url)
{
  const char *query = url + strcspn (url, "?#");
  g_auto (GStrv) parameters = g_strsplit_set (query, "?&#", -1);
  g_autofree char *path = weir_file_name_dup_url_path (url);
  char *slash = path != NULL ? strrchr (path, '/') : NULL;
  WeirFormat format;

  for (GStrv key = parameters; *key != NULL; key++)
    {
      char *value = *key;

      strsep (&value, "=");
      if (value != NULL && (strcasestr (*key, "file") || strcasestr (*key, "path")) &&
          weir_file_name_is_data_file (value))
        return g_strdup (value);
    }

  if (slash == NULL || slash == strchr (path, '/') || slash[1] == '\0' || strchr (slash, '.'))
    return NULL;

  *slash = '\0';
  format = weir_format_of_name (path);
  return format == WEIR_FORMAT_TABLE || weir_format_is_binary (format) ? g_steal_pointer (&path)
                                                                       : NULL;
}

static gboolean
is_data_name (const char *name)
{
  return name != NULL && weir_file_name_is_data_file (name);
}

/* Returns the name that shows the file to be data, or NULL. */
static char *
dup_data_name (const WeirContentClues *clues)
{
  if (is_data_name (clues->earlier_name))
    return g_strdup (clues->earlier_name);
  if (is_data_name (clues->asked_name))
    return g_strdup (clues->asked_name);
  if (is_data_name (clues->reply_name))
    return g_strdup (clues->reply_name);
  return clues->reply->suggested_name == NULL ? dup_name_inside (clues->url) : NULL;
}

/* A web page that the server offers under a file name is itself the download. */
static gboolean
asks_for_download (const WeirContentClues *clues)
{
  return clues->reply->suggested_name == NULL &&
         g_regex_match_simple ("[?&]((export|action|mode|do)=download|alt=media|"
                               "(download|dl)(=1|=true|=yes|=)?)(&|#|$)",
                               clues->url, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Returns whether a redirect has led away from the name that was asked for, and not to a longer
 * form. */
static gboolean
was_led_away (const WeirContentClues *clues)
{
  g_autofree char *asked = NULL;
  g_autofree char *final = NULL;
  gsize length;

  if (clues->reply->final_url == NULL)
    return FALSE;

  asked = weir_file_name_dup_url_path (clues->url);
  final = weir_file_name_dup_url_path (clues->reply->final_url);
  if (asked == NULL || final == NULL)
    return TRUE;

  length = strlen (asked);
  if (asked[length - 1] == '/' && strchr (asked, '/') < asked + length - 1)
    asked[length - 1] = '\0';
  if (g_str_has_suffix (asked, "/"))
    return !g_str_has_suffix (final, "/");
  return !g_str_has_suffix (final, strrchr (asked, '/')) &&
         !(g_str_has_suffix (final, "/") && strstr (final, strrchr (asked, '/')) != NULL);
}

/* ---- Compression ---- */

static gboolean
find_packing (const WeirContentClues *clues, GZlibCompressorFormat *packing)
{
  const guint8 *start = clues->start;

  *packing = G_ZLIB_COMPRESSOR_FORMAT_GZIP;
  if (clues->reply->coding != WEIR_CODING_DEFLATE)
    return clues->reply->coding == WEIR_CODING_GZIP && is_gzip (start, clues->size);

  /* Some servers leave out the zlib wrapper that "deflate" calls for. */
  *packing = clues->size >= 2 && (start[0] & 0x0f) == 8 && (start[0] << 8 | start[1]) % 31 == 0
                 ? G_ZLIB_COMPRESSOR_FORMAT_ZLIB
                 : G_ZLIB_COMPRESSOR_FORMAT_RAW;
  return clues->size > 0;
}

static gsize
peek_inside (const WeirContentClues *clues, GZlibCompressorFormat packing, guint8 *inside)
{
  g_autoptr (GZlibDecompressor) decompressor = g_zlib_decompressor_new (packing);
  gsize n_read = 0;
  gsize n_written = 0;

  g_converter_convert (G_CONVERTER (decompressor), clues->start, clues->size, inside,
                       WEIR_CONTENT_SAMPLE, G_CONVERTER_NO_FLAGS, &n_read, &n_written, NULL);
  return n_written;
}

/* Servers also label files that are gzip by nature as compressed, so the label alone does not
 * justify unpacking. */
static void
judge_packing (const WeirContentClues *clues,
               const guint8 *inside,
               gsize size,
               WeirContent *content)
{
  WeirFormat format = weir_format_of_name (clues->reply_name);
  gboolean in_blocks = clues->size > 13 && (clues->start[3] & 4) && clues->start[12] == 'B';
  gboolean by_nature = format == WEIR_FORMAT_GZIP || in_blocks ||
                       (!is_data_name (clues->reply_name) && is_labelled (clues, "gzip"));
  gboolean in_transit =
      format != WEIR_FORMAT_UNKNOWN || clues->reply->negotiated ||
      (is_text (inside, size) && (is_labelled_text (clues) || !is_data_name (clues->reply_name)));

  content->unpack = content->packing != G_ZLIB_COMPRESSOR_FORMAT_GZIP || is_gzip (inside, size) ||
                    (in_transit && !by_nature);
  content->packing_in_doubt = !content->unpack && !by_nature;
  content->unpack ^= clues->other_reading;
}

static gboolean
names_its_coding (const char *name)
{
  static const char *const extensions[] = { "br", "zst", "z", NULL };
  g_autofree char *extension = weir_file_name_dup_extension (name);

  return extension != NULL && g_strv_contains (extensions, extension);
}

/* ---- The decision ---- */

typedef enum
{
  THE_FILE,
  EMPTY,
  POINTER,
  SIGN_IN,
  PAGE,
  MESSAGE,
} Finding;

static gboolean
is_json_for_table (const char *name, const char *text)
{
  g_autofree char *extension = name != NULL ? weir_file_name_dup_extension (name) : NULL;

  return (g_strcmp0 (extension, "csv") == 0 || g_strcmp0 (extension, "tsv") == 0) &&
         text[strspn (text, " \t\r\n")] == '{';
}

static gboolean
may_be_refusal (const WeirContentClues *clues)
{
  return clues->size <= MAX_REFUSAL && clues->reply->length <= MAX_REFUSAL &&
         !clues->has_listed_size && clues->reply->digest == NULL;
}

/* Whoever asks for a page by the name of a page, or by that of a sign-in, may want its form. */
static gboolean
is_unwanted_form (const WeirContentClues *clues, const char *text)
{
  return !g_regex_match_simple ("\\.s?html?$|log-?[io]n|sign[-_]?in", clues->asked_name,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0) &&
         clues->reply->suggested_name == NULL && weir_web_page_is_sign_in_form (text);
}

/* @text is the whole sample. */
static Finding
examine (const WeirContentClues *clues, const char *text, gboolean *is_page)
{
  g_autofree char *data_name = dup_data_name (clues);
  WeirFormat format = weir_format_of_name (data_name);
  gboolean binary = weir_format_is_binary (format);
  gboolean vague = clues->reply->content_type == NULL || is_labelled (clues, "octet-stream") ||
                   is_labelled_text (clues);

  if (text[0] == '\0')
    return binary ? EMPTY : THE_FILE;
  if (g_str_has_prefix (text, LFS_POINTER) && strstr (text, "\noid sha256:") != NULL)
    return POINTER;

  *is_page = weir_web_page_detect (text);
  if (*is_page && is_labelled (clues, "html"))
    {
      if (data_name != NULL || clues->known_as_data || asks_for_download (clues))
        return PAGE;
      if (clues->reply->suggested_name == NULL && was_led_away (clues) &&
          weir_web_page_is_sign_in (text, clues->reply->final_url))
        return SIGN_IN;
      if (is_unwanted_form (clues, text))
        return PAGE;
    }
  if (clues->whole && may_be_refusal (clues) && weir_web_page_is_refusal (text))
    return MESSAGE;
  if (vague && (binary || format == WEIR_FORMAT_TABLE) && weir_web_page_is_document (text))
    return PAGE;
  if (clues->whole && is_json_for_table (data_name, text) &&
      g_regex_match_simple ("^[^{]*\\{[^{[]*\"(errors?|message|detail)\"\\s*:", text, G_REGEX_RAW,
                            0))
    return MESSAGE;
  if (binary && is_labelled_text (clues) &&
      !weir_format_has_signature ((const guint8 *) text, strlen (text)))
    return MESSAGE;
  return THE_FILE;
}

static GError *
explain (Finding finding, const char *text)
{
  g_autofree char *gist = weir_web_page_dup_gist (text);
  WeirError code = WEIR_ERROR_WRONG_CONTENT;

  if (finding == EMPTY || (finding == MESSAGE && gist == NULL))
    return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                                _ ("the server sent an empty file, which this kind cannot be"));
  if (finding == POINTER)
    return g_error_new_literal (WEIR_ERROR, code,
                                _ ("got a Git LFS pointer in place of the file: use the "
                                   "repository’s download link, not the raw one"));
  if (finding == MESSAGE)
    return g_error_new (WEIR_ERROR, code, _ ("got a message in place of the file: “%s”"), gist);
  if (finding == SIGN_IN && gist != NULL)
    return g_error_new (WEIR_ERROR, code,
                        _ ("redirected to the page “%s”: sign in, and give Weir the cookies"),
                        gist);
  if (finding == SIGN_IN)
    return g_error_new_literal (WEIR_ERROR, code,
                                _ ("redirected to a form: sign in, and give Weir the cookies"));
  if (gist != NULL)
    return g_error_new (WEIR_ERROR, code, _ ("got a web page, “%s”: sign-in may be needed"), gist);
  return g_error_new_literal (WEIR_ERROR, code, _ ("got a web page: sign-in may be needed"));
}

/* Returns whether more of the body could change the finding. */
static gboolean
is_too_early (const WeirContentClues *clues)
{
  g_autofree char *text = g_strndup ((const char *) clues->start, clues->size);
  g_autofree char *data_name = NULL;
  const char *first = text + strspn (text, "\xef\xbb\xbf \t\r\n\f");

  if (clues->reply->coding != WEIR_CODING_NONE)
    return clues->size < WEIR_CONTENT_SAMPLE / 8;
  if (!is_text (clues->start, clues->size))
    return FALSE;
  if (may_be_refusal (clues) || *first == '\0' || *first == '<' ||
      is_json_for_table (clues->asked_name, text) ||
      strncmp (text, LFS_POINTER, MIN (clues->size, strlen (LFS_POINTER))) == 0)
    return TRUE;

  data_name = dup_data_name (clues);
  return is_labelled_text (clues) && weir_format_is_binary (weir_format_of_name (data_name));
}

gboolean
weir_content_is_plain (const WeirContentClues *clues)
{
  /* A member of a zip is the file, however it looks, and its CRC shows that. */
  if (weir_zip_link_find (clues->url) != NULL && clues->reply->digest != NULL)
    return TRUE;
  return clues->reply->coding == WEIR_CODING_NONE && clues->reply->final_url == NULL &&
         !is_text (clues->start, MIN (clues->size, WEIR_CONTENT_SAMPLE));
}

WeirContent
weir_content_check (const WeirContentClues *clues)
{
  g_autofree guint8 *sample = NULL;
  g_autofree char *final_path = NULL;
  gsize size = MIN (clues->size, WEIR_CONTENT_SAMPLE);
  WeirContent content = { 0 };
  Finding finding = THE_FILE;

  if (clues->reply->coding == WEIR_CODING_OTHER && !names_its_coding (clues->reply_name))
    return (WeirContent){ .error = g_error_new (
                              WEIR_ERROR, WEIR_ERROR_FAILED,
                              _ ("the server packed it with “%s”, which Weir cannot unpack"),
                              clues->reply->coding_name) };
  if (!clues->whole && size < WEIR_CONTENT_SAMPLE && (size == 0 || is_too_early (clues)))
    return (WeirContent){ .undecided = TRUE };

  sample = g_malloc (WEIR_CONTENT_SAMPLE + 1);
  content.packed = find_packing (clues, &content.packing);
  if (content.packed)
    {
      size = peek_inside (clues, content.packing, sample);
      judge_packing (clues, sample, size, &content);
    }
  else if (size > 0)
    memcpy (sample, clues->start, size);
  sample[size] = '\0';

  /* The contents of a gzip file are not judged, unless its label says that it is a web page. */
  if (is_text (sample, size) &&
      (!content.packed || content.unpack ||
       (size > 0 && is_labelled (clues, "html") && weir_web_page_detect ((const char *) sample))))
    finding = examine (clues, (const char *) sample, &content.is_page);
  if (finding != THE_FILE && !clues->keep_anyway)
    content.error = explain (finding, (const char *) sample);
  if (content.error != NULL && content.is_page &&
      weir_web_page_is_sign_in ((const char *) sample,
                                clues->reply->final_url != NULL ? clues->reply->final_url : ""))
    content.error->code = WEIR_ERROR_LOGIN;

  if (clues->reply->final_url != NULL)
    final_path = weir_file_name_dup_url_path (clues->reply->final_url);
  content.placeholder = final_path != NULL && weir_format_differs (clues->asked_name, final_path);
  return content;
}
