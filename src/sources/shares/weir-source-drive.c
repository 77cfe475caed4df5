/* This kind fetches files and documents from Google Drive, and lists its folders by the view that
 * Drive offers for embedding. The note of a request has the IDs of its folder and of those above,
 * each with a slash. It is empty for a request that only finds out what an ID stands for. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-drive-page.h"
#include "weir-error.h"
#include "weir-source-kind.h"
#include "weir-text.h"
#include "weir-url.h"
#include "weir-zip-link.h"

#define DRIVE "https://drive.google.com"
/* This URL sends a large file without the form about viruses. */
#define SCANLESS "https://drive.usercontent.google.com/download?id=%s&export=download&confirm=t"

/* The first group of each pattern is an ID, but that of a document is its type. */
#define SITE "^https?://(?:drive|docs|drive\\.usercontent)\\.google\\.com/(?:a/[^/]+/)?"
#define ACCOUNT "(?:u/\\d+/)?"
#define ID "([\\w-]{10,})"
#define ID_IN_QUERY "\\?(?:[^#]*&)?id=" ID
#define END "/?(?:[?#]|$)"
#define A_FILE SITE "file/" ACCOUNT "d/" ID "(?:/(?:view|edit|preview))?" END
#define A_DOCUMENT                                                                                 \
  SITE "(document|spreadsheets|presentation|drawings)/" ACCOUNT "d/" ID                            \
       "(?:/(?:edit|view|preview|htmlview|mobilebasic|present|copy))?" END
#define A_FOLDER                                                                                   \
  SITE "(?|drive/" ACCOUNT "(?:mobile/)?folders/" ID END "|(?:embedded)?folderview" ID_IN_QUERY ")"
#define ANYTHING SITE ACCOUNT "open" ID_IN_QUERY
#define A_BARE_DOWNLOAD SITE ACCOUNT "(?:uc|download)" ID_IN_QUERY
#define A_DOWNLOAD "(?|" A_BARE_DOWNLOAD "|" SITE "\\w+/" ACCOUNT "d/" ID "/export\\b)"
#define NO_FILE "^https://((docs|www)\\.google\\.com/(forms|maps)|(script|sites)\\.google\\.com)/"

/* The view gives no total and no next page, and is said to end silently near 5,500 entries. */
#define MANY_ENTRIES 1000
#define TOO_MANY_ENTRIES 5000

/* Returns the URL that @format makes, with the key that an older @link needs beside its ID. */
G_GNUC_PRINTF (2, 3)
static char *
dup_url (const char *link, const char *format, ...)
{
  g_auto (GStrv) key = weir_listing_match ("[?&](resourcekey=[\\w-]+)", link);
  GString *url = g_string_new (NULL);
  va_list values;

  va_start (values, format);
  g_string_append_vprintf (url, format, values);
  va_end (values);
  if (key != NULL)
    g_string_append_printf (url, "%c%s", strchr (url->str, '?') != NULL ? '&' : '?', key[1]);
  return g_string_free (url, FALSE);
}

static const char *
get_format (const char *type)
{
  static const char *const formats[][2] = { { "document", "docx" },
                                            { "spreadsheets", "xlsx" },
                                            { "presentation", "pptx" } };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strcasecmp (type, formats[i][0]) == 0)
      return formats[i][1];
  return "svg";
}

/* ---- Files ---- */

static char *
dup_download_url (const char *url)
{
  g_auto (GStrv) file = weir_listing_match ("(?|" A_FILE "|" ANYTHING ")", url);
  g_auto (GStrv) document = file == NULL ? weir_listing_match (A_DOCUMENT, url) : NULL;
  g_auto (GStrv) zip =
      weir_zip_link_find (url) != NULL
          ? weir_listing_match ("(?|" A_FILE "|" ANYTHING "|" A_BARE_DOWNLOAD ")", url)
          : NULL;

  /* No form can be sent for a range of a zip, so the virus scan is waived at once. */
  if (zip != NULL)
    return dup_url (url, SCANLESS, zip[1]);
  if (file != NULL)
    return dup_url (url, DRIVE "/uc?export=download&id=%s", file[1]);
  if (document != NULL)
    return dup_url (
        url, "https://docs.google.com/%s/d/%s/export%s%s", document[1], document[2],
        g_str_equal (document[1], "drawings") ? "/" : "?format=", get_format (document[1]));
  return weir_listing_matches (A_DOWNLOAD "|" A_FOLDER, url) ? g_strdup (url) : NULL;
}

static char *
read_share_page (const WeirSharePage *page, GError **error)
{
  const WeirReplyFacts *reply = page->reply;
  g_auto (GStrv) asked = weir_listing_match (ID_IN_QUERY, page->asked);
  g_auto (WeirDrivePage) found = { 0 };
  g_autofree char *words = NULL;

  /* A document or a folder has no download of its own, but Drive redirects to its page. */
  if (page->n_passed == 0 && asked != NULL && (reply->status == 500 || reply->status == 404))
    return dup_url (page->asked, DRIVE "/open?id=%s", asked[1]);

  weir_drive_page_read (&found, page->text, NULL, NULL);
  words = weir_text_printable (found.error->str);
  if (found.form_url != NULL && weir_listing_matches (A_DOWNLOAD, found.form_url->str) &&
      weir_url_is_encrypted (found.form_url->str))
    return g_strdup (found.form_url->str);

  if (reply->failure == NULL && weir_listing_matches (A_FOLDER, page->link))
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("a folder, whose files -r fetches"));
  /* The quota is one file's, so the others need not wait with it. */
  else if (weir_listing_matches ("^too many users", words) ||
           weir_listing_matches ("^google drive - quota exceeded", found.title->str))
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_NOT_READY,
                         _ ("too many users have downloaded this file lately; Google Drive may "
                            "hold it back for a day"));
  else if (reply->failure == NULL && words[0] != '\0')
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_WRONG_CONTENT,
                 _ ("got a message in place of the file: “%s”"), words);
  return NULL;
}

/* ---- Folders ---- */

static WeirNextRequest
make_request (WeirListing *listing, const char *link, const char *id, const char *above)
{
  return (WeirNextRequest){ .url = weir_listing_keep (
                                listing, dup_url (link, DRIVE "/embeddedfolderview?id=%s", id)),
                            .note = weir_listing_print (listing, "%s%s/", above, id),
                            .kind = "drive" };
}

/* Only the reply for a file has its name, which shows whether it is a zip. */
static gboolean
begin_possible_zip (WeirListing *listing, const char *address)
{
  g_auto (GStrv) parts = weir_selection_opens_zip (listing->selection, NULL)
                             ? weir_listing_match (A_FILE, address)
                             : NULL;

  if (parts != NULL)
    weir_listing_add_request (
        listing, (WeirNextRequest){
                     .url = weir_listing_keep (listing, dup_url (address, SCANLESS, parts[1])),
                     .flags = WEIR_LISTING_OPTIONAL,
                     .kind = "drive",
                     .top = parts[1] });
  return parts != NULL;
}

static gboolean
begin (WeirListing *listing, const char *address)
{
  g_auto (GStrv) parts = strcasestr (address, weir_source_drive.link_mark) != NULL
                             ? weir_listing_match ("(?|" A_FOLDER "|" ANYTHING ")", address)
                             : NULL;
  WeirNextRequest first = { .url = address, .kind = "drive" };

  if (parts == NULL)
    return begin_possible_zip (listing, address);
  if (weir_listing_matches (A_FOLDER, address))
    first = make_request (listing, address, parts[1], "");
  first.top = parts[1];
  weir_listing_add_request (listing, first);
  return TRUE;
}

/* Returns FALSE for an entry that is neither a file nor a folder, such as a form. */
static gboolean
read_entry (WeirListing *listing, const char *link, const char *name)
{
  g_auto (GStrv) file = weir_listing_match (A_FILE, link);
  g_auto (GStrv) document = file == NULL ? weir_listing_match (A_DOCUMENT, link) : NULL;
  g_auto (GStrv) folder = file == NULL ? weir_listing_match (A_FOLDER, link) : NULL;
  WeirEntry entry = { .name = name };

  if (weir_listing_matches (NO_FILE, link))
    return FALSE;

  if (name[0] == '\0' || (file == NULL && document == NULL && folder == NULL))
    weir_source_kind_fail_shape (listing);
  else if (file != NULL)
    entry.url = weir_listing_keep (listing, dup_url (link, DRIVE "/file/d/%s/view", file[1]));
  else if (document != NULL)
    {
      const char *ending = weir_listing_print (listing, ".%s", get_format (document[1]));

      entry.url = weir_listing_keep (listing, dup_url (link, "https://docs.google.com/%s/d/%s/edit",
                                                       document[1], document[2]));
      if (!g_str_has_suffix (name, ending))
        entry.name = weir_listing_print (listing, "%s%s", name, ending);
    }
  else
    {
      WeirNextRequest next = make_request (listing, link, folder[1], listing->request->note);

      /* A shortcut may lead to a folder above, whose files are fetched there. */
      next.subfolder = name;
      if (strstr (listing->request->note, folder[1]) == NULL)
        weir_listing_add_request (listing, next);
    }

  if (entry.url != NULL)
    weir_listing_add_file (listing, entry);
  return TRUE;
}

static void
read_entries (WeirListing *listing, const WeirDrivePage *page)
{
  guint count = page->links->len;
  g_autoptr (GString) left_out = g_string_new (NULL);

  for (guint i = 0; i < count && weir_listing_goes_on (listing); i++)
    {
      const GString *link = page->links->pdata[i];
      const GString *given = page->names->pdata[i];
      const char *name = weir_source_kind_get_name (listing, given->str);

      if (!read_entry (listing, link->str, name))
        g_string_append_printf (left_out, "%s%s", left_out->len > 0 ? ", " : "", name);
    }
  if (left_out->len > 0)
    weir_listing_remark (listing, _ ("entries that are not files, and were left out: %s"),
                         left_out->str);

  if (count >= MANY_ENTRIES)
    listing->doubts |= WEIR_DOUBT_MAY_LACK_FILES;
  if (count >= TOO_MANY_ENTRIES)
    weir_listing_fail (listing,
                       /* Translators: the number is in the thousands. */
                       _ ("Google Drive showed %'u entries, and has probably cut the folder’s "
                          "listing there; use “rclone serve webdav” as the manual describes"),
                       count);
  else if (count >= MANY_ENTRIES)
    weir_listing_remark (listing,
                         /* Translators: the number is in the thousands. */
                         _ ("Google Drive showed %'u entries and gives no total, so the "
                            "folder may have more"),
                         count);
}

static void
read_folder (WeirListing *listing)
{
  const WeirListingRequest *request = listing->request;
  g_auto (WeirDrivePage) page = { 0 };
  GError *error = NULL;

  if (!weir_drive_page_read (&page, listing->body->str, listing->cancellable, &error))
    {
      weir_listing_abandon (listing, error);
      return;
    }
  if (!page.is_folder || strstr (listing->body->str, "</html>") == NULL)
    weir_source_kind_fail_shape (listing);
  else if (request->depth == 1 && page.links->len == 0)
    weir_listing_fail (listing, _ ("the folder shows no files; they may be restricted"));

  /* Only this reply tells the name of the source's own folder. */
  if (request->depth == 1 && page.is_folder && page.title->len > 0)
    {
      listing->title = g_strdup (page.title->str);
      weir_listing_rename_top (listing, weir_source_kind_get_name (listing, page.title->str));
    }
  read_entries (listing, &page);
}

static gboolean
wants_body (const WeirListingRequest *request, const WeirReplyFacts *reply)
{
  return request->note[0] != '\0';
}

static void
read_reply (WeirListing *listing)
{
  const char *url = weir_listing_get_final_url (listing);

  if (listing->request->note[0] != '\0')
    read_folder (listing);
  else if (weir_listing_matches (A_FOLDER, url))
    begin (listing, url);
  else
    weir_source_kind_add_share_link (listing, listing->url);
}

const WeirSourceKind weir_source_drive = { .name = "drive",
                                           .is_evident = TRUE,
                                           .begin = begin,
                                           .read = read_reply,
                                           .wants_body = wants_body,
                                           .link_mark = ".google.com/",
                                           .dup_download_url = dup_download_url,
                                           .read_share_page = read_share_page };
