#include "weir-file-name.h"

#include <string.h>

#include "weir-text.h"
#include "weir-url.h"

#define MAX_NAME_BYTES 255
#define MAX_EXTENSION_BYTES 16
/* Deeper folders are left out, so that the whole path stays well within PATH_MAX. */
#define MAX_FOLDER_BYTES 1024
#define DEFAULT_NAME "index.html"

const char *
weir_file_name_get_base (const char *name)
{
  const char *slash = strrchr (name, '/');

  return slash != NULL ? slash + 1 : name;
}

/* Returns where ".nc" or ".tar.gz" starts in @base, or the end of @base. */
static const char *
find_extension (const char *base)
{
  const char *end = base + strlen (base);
  const char *dot = strrchr (base, '.');
  const char *inner;

  if (dot == NULL || dot == base || end - dot > MAX_EXTENSION_BYTES)
    return end;
  inner = memrchr (base + 1, '.', dot - base - 1);
  if (inner != NULL && dot - inner <= (gssize) strlen (".fastq") && g_ascii_isalpha (inner[1]))
    return inner;
  return dot;
}

char *
weir_file_name_dup_extension (const char *name)
{
  const char *dot = strrchr (find_extension (weir_file_name_get_base (name)), '.');

  return dot != NULL && dot[1] != '\0' ? g_ascii_strdown (dot + 1, -1) : NULL;
}

gboolean
weir_file_name_is_data_file (const char *name)
{
  /* These are the endings of web pages, of the scripts that make them, and of the domains that
   * archives put last in a path. */
  static const char *const not_data[] = {
    "html", "htm",  "xhtml", "xht",  "shtml", "phtml", "dhtml", "mhtml",  "php", "php3",
    "php4", "php5", "asp",   "aspx", "ashx",  "jsp",   "jspx",  "jsf",    "cfm", "cgi",
    "fcgi", "pl",   "do",    "com",  "org",   "net",   "edu",   "action", "gov", NULL,
  };
  g_autofree char *extension = weir_file_name_dup_extension (name);
  gsize length = extension != NULL ? strlen (extension) : 0;
  gsize digits = extension != NULL ? strspn (extension, G_CSET_DIGITS) : 0;

  if (length == 0 || !g_ascii_isalnum (extension[0]) ||
      strspn (extension, G_CSET_a_2_z G_CSET_DIGITS "_-") < length)
    return FALSE;
  /* "7z", "21o" and "001" are extensions; the ends of "v1.2" and "2508.05511v2" are not. */
  if (digits > 0)
    return length <= 3 && (digits < length || (length == 3 && extension[0] == '0'));
  return !g_strv_contains (not_data, extension);
}

static void
trim_end (GString *name)
{
  while (name->len > 0 && strchr (". ", name->str[name->len - 1]) != NULL)
    g_string_truncate (name, name->len - 1);
}

/* Windows reserves some names for devices, whatever their extension. */
static gboolean
is_device (const char *name)
{
  static const char *const devices[] = { "CON", "PRN", "AUX", "NUL", "COM", "LPT" };
  const char *rest = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (devices) && rest == NULL; i++)
    if (g_ascii_strncasecmp (name, devices[i], 3) == 0 && (i < 4 || g_ascii_isdigit (name[3])))
      rest = name + (i < 4 ? 3 : 4);
  if (rest == NULL)
    return FALSE;
  rest += strspn (rest, " ");
  return *rest == '\0' || *rest == '.';
}

/* Puts @insert before the extension, and cuts the stem until all of it fits in @max_bytes bytes. */
static char *
fit (const char *base, const char *insert, gsize max_bytes)
{
  const char *extension = find_extension (base);
  gsize stem = MIN ((gsize) (extension - base), max_bytes - strlen (insert) - strlen (extension));
  GString *name;

  while ((base[stem] & 0xc0) == 0x80)
    stem--;
  name = g_string_new_len (base, stem);
  g_string_append (name, insert);
  g_string_append (name, extension);
  trim_end (name);
  return g_string_free (name, FALSE);
}

typedef enum
{
  KEEP_NOTHING = 0,
  KEEP_DOTS = 1 << 0,
  KEEP_RESERVED = 1 << 1,
} Keep;

/* Returns one safe file or folder name, or NULL if nothing is left of @text. */
static char *
make_safe (const char *text, gsize max_bytes, Keep keep)
{
  const char *refused = keep & KEEP_RESERVED ? "/\\" : "/\\" WEIR_RESERVED_CHARACTERS;
  g_autofree char *valid =
      g_utf8_make_valid (text + strspn (text, keep & KEEP_DOTS ? "" : ". "), -1);
  g_autoptr (GString) safe = g_string_sized_new (strlen (valid));
  g_autofree char *name = NULL;

  for (const char *p = valid; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);
      gboolean illegal = c < 0x80 ? strchr (refused, *p) != NULL : c == 0xfffd;

      if (illegal || weir_text_is_control (c))
        g_string_append_c (safe, '_');
      else if (c < 0x80)
        g_string_append_c (safe, *p);
      else
        g_string_append_unichar (safe, c);
    }
  trim_end (safe);
  if (safe->len == 0)
    return NULL;

  name = safe->len <= max_bytes ? g_strdup (safe->str) : fit (safe->str, "", max_bytes);
  if (!is_device (name) && g_ascii_strcasecmp (name, WEIR_RECORD_FOLDER) != 0)
    return g_steal_pointer (&name);
  g_string_prepend_c (safe, '_');
  return fit (safe->str, "", max_bytes);
}

/* An escaped slash or NUL would change the path's shape, so it becomes an underscore. */
static void
append_unescaped (GString *path, const char *escaped)
{
  for (const char *p = escaped; *p != '\0'; p++)
    {
      char c = *p;

      if (c == '%' && g_ascii_isxdigit (p[1]) && g_ascii_isxdigit (p[2]))
        {
          c = (char) (g_ascii_xdigit_value (p[1]) << 4 | g_ascii_xdigit_value (p[2]));
          if (c == '/' || c == '\0')
            c = '_';
          p += 2;
        }
      g_string_append_c (path, c);
    }
}

char *
weir_file_name_dup_url_path (const char *url)
{
  g_autoptr (WeirUrl) parsed = weir_url_parse (url, NULL);
  GString *path;

  if (parsed == NULL)
    return NULL;
  path = g_string_new (parsed->host);
  append_unescaped (path, parsed->path);
  return g_string_free (path, FALSE);
}

static void
append_folders (GString *name, const char *path, gboolean from_source)
{
  g_autofree char *folders = g_strndup (path, weir_file_name_get_base (path) - path);
  g_auto (GStrv) parts = g_strsplit (folders, "/", -1);

  for (gsize i = 0; parts[i] != NULL; i++)
    {
      g_autofree char *safe =
          make_safe (parts[i], MAX_NAME_BYTES,
                     from_source && name->len > 0 ? KEEP_DOTS | KEEP_RESERVED : KEEP_NOTHING);

      if (safe != NULL && name->len + strlen (safe) < MAX_FOLDER_BYTES)
        g_string_append_c (g_string_append (name, safe), '/');
    }
}

/* libsoup puts U+FFFD for each byte of a header that is not UTF-8. The URL may still show it. */
static gboolean
is_damaged_form_of (const char *damaged, const char *name)
{
  const char *p = damaged;

  if (g_str_is_ascii (damaged) || !g_utf8_validate (damaged, -1, NULL) ||
      !g_utf8_validate (name, -1, NULL))
    return FALSE;
  for (; *p != '\0' && *name != '\0'; p = g_utf8_next_char (p), name = g_utf8_next_char (name))
    if (g_utf8_get_char (p) != 0xfffd && g_utf8_get_char (p) != g_utf8_get_char (name))
      return FALSE;
  return *p == *name;
}

static char *
name_from_suggestion (const char *suggested, const char *url_path, gsize max_bytes, Keep keep)
{
  g_autofree char *given = g_strdelimit (g_strdup (suggested), "\\", '/');
  const char *base = weir_file_name_get_base (given);

  if (url_path != NULL && is_damaged_form_of (base, weir_file_name_get_base (url_path)))
    base = weir_file_name_get_base (url_path);
  return make_safe (base, max_bytes, keep);
}

static gboolean
has_extension (const char *base)
{
  return base != NULL && *find_extension (base) != '\0';
}

static char *
name_from_urls (const char *url_path, const char *final_url, gsize max_bytes, Keep keep)
{
  g_autofree char *given =
      url_path != NULL ? make_safe (weir_file_name_get_base (url_path), max_bytes, keep) : NULL;
  g_autofree char *final_path = NULL;
  g_autofree char *final = NULL;

  if (final_url != NULL && (given == NULL || !weir_file_name_is_data_file (given)))
    final_path = weir_file_name_dup_url_path (final_url);
  if (final_path != NULL)
    final = make_safe (weir_file_name_get_base (final_path), max_bytes, keep);
  if (has_extension (final) && (!has_extension (given) || weir_file_name_is_data_file (final)))
    return g_steal_pointer (&final);
  return given != NULL ? g_steal_pointer (&given) : g_strdup (DEFAULT_NAME);
}

char *
weir_file_name_choose (const WeirFileNameHints *hints, const char *suffix)
{
  gsize max_bytes = MAX_NAME_BYTES - strlen (suffix);
  g_autofree char *url_path = weir_file_name_dup_url_path (hints->url);
  g_autofree char *base = NULL;
  GString *name = g_string_new (NULL);
  Keep keep = hints->from_source ? KEEP_RESERVED : KEEP_NOTHING;

  if (hints->listed_name != NULL)
    {
      g_autofree char *listed =
          g_strdelimit (g_strdup (hints->listed_name), "\\", hints->from_source ? '_' : '/');

      append_folders (name, listed, hints->from_source);
      base = make_safe (weir_file_name_get_base (listed), max_bytes,
                        hints->from_source && name->len > 0 ? keep | KEEP_DOTS : keep);
    }
  if (hints->keep_paths && name->len == 0 && url_path != NULL)
    append_folders (name, url_path, FALSE);

  if (base == NULL && hints->suggested_name != NULL)
    base = name_from_suggestion (hints->suggested_name, url_path, max_bytes, keep);
  if (base == NULL)
    base = name_from_urls (url_path, hints->final_url, max_bytes, keep);
  return g_string_free (g_string_append (name, base), FALSE);
}

char *
weir_file_name_number (const char *name, guint number, guint attempt, const char *suffix)
{
  const char *base = weir_file_name_get_base (name);
  g_autofree char *insert = attempt > 1 ? g_strdup_printf (" (%u-%u)", number, attempt)
                                        : g_strdup_printf (" (%u)", number);
  g_autofree char *numbered = fit (base, insert, MAX_NAME_BYTES - strlen (suffix));

  return g_strdup_printf ("%.*s%s", (int) (base - name), name, numbered);
}

char *
weir_file_name_dup_unnumbered (const char *name, guint number)
{
  g_autofree char *opening = g_strdup_printf (" (%u", number);
  const char *start = g_strrstr (weir_file_name_get_base (name), opening);
  const char *end = start != NULL ? start + strlen (opening) : "";

  if (*end == '-')
    end += 1 + strspn (end + 1, G_CSET_DIGITS);
  return *end == ')' ? g_strdup_printf ("%.*s%s", (int) (start - name), name, end + 1) : NULL;
}

char *
weir_file_name_dup_folded (const char *name)
{
  g_autofree char *folded =
      name == NULL || g_str_is_ascii (name) ? NULL : g_utf8_casefold (name, -1);

  return folded != NULL ? g_utf8_normalize (folded, -1, G_NORMALIZE_NFC) : NULL;
}

gboolean
weir_file_name_is_safe (const char *name)
{
  if (name[0] == '.' || strlen (name) > MAX_FOLDER_BYTES + 2 * MAX_NAME_BYTES ||
      !g_utf8_validate (name, -1, NULL))
    return FALSE;
  for (const char *p = name; *p != '\0'; p = g_utf8_next_char (p))
    if (weir_text_is_control (g_utf8_get_char (p)))
      return FALSE;

  for (const char *part = name;; part++)
    {
      gsize length = strcspn (part, "/");

      /* Some file systems drop a dot or a space from the end of a name. */
      if (length == 0 || length > MAX_NAME_BYTES || strchr (". ", part[length - 1]) != NULL ||
          (length == strlen (WEIR_RECORD_FOLDER) &&
           g_ascii_strncasecmp (part, WEIR_RECORD_FOLDER, length) == 0))
        return FALSE;
      part += length;
      if (*part == '\0')
        return TRUE;
    }
}
