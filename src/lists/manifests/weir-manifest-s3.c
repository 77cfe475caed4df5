/* This file reads one saved reply from a bucket's listing. Such a reply does not say which server
 * it is from. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weir-manifest.h"
#include "weir-xml-input.h"

/* The keys are collected first, because a reply may say only at its end how they are encoded. */
typedef struct
{
  GArray *entries; /* (owned) Each WeirEntry owns its name, which is the key as it was written. */
  gboolean encoded;
} Listing;

static void
read_object (Listing *listing, xmlNode *element)
{
  const xmlNode *key = weir_xml_find (element, "Key");
  g_autofree char *size = weir_xml_dup_text (weir_xml_find (element, "Size"));
  WeirEntry entry = { .line = MAX (xmlGetLineNo (element), 0) };

  if (key == NULL || key->children == NULL || key->children->type != XML_TEXT_NODE)
    return;
  weir_list_reader_parse_size (&entry, size, 1);
  entry.name = g_strdup ((const char *) key->children->content);
  g_array_append_val (listing->entries, entry);
}

static void
read_element (WeirListReader *reader, xmlNode *element, gpointer *state)
{
  Listing *listing = *state != NULL ? *state : g_new0 (Listing, 1);
  const xmlNode *prefix = weir_xml_find (element, "Prefix");
  g_autofree char *text = weir_xml_dup_text (prefix != NULL ? prefix : element);

  if (*state == NULL)
    listing->entries = g_array_new (FALSE, FALSE, sizeof (WeirEntry));
  *state = listing;

  /* An ETag is an MD5 only for some objects, and the listing does not say for which. */
  if (weir_xml_find (element, "ETag") != NULL)
    weir_list_reader_mention (reader, "ETag", FALSE);
  if (weir_xml_is (element, "Contents"))
    read_object (listing, element);
  else if (weir_xml_is (element, "EncodingType"))
    listing->encoded = g_str_equal (text, "url");
  else if (prefix != NULL)
    weir_list_reader_skip (reader, 0, _ ("a link to a folder"), text);
  else if (weir_xml_is (element, "IsTruncated") && g_str_equal (text, "true"))
    weir_list_reader_warn (reader, 0, _ ("this is only one page of the bucket’s listing"),
                           "IsTruncated");
}

static void
add_object (WeirListReader *reader, gboolean encoded, WeirEntry entry)
{
  g_autofree char *key = (char *) entry.name;
  const char *base = reader->import->base;
  g_autofree char *decoded =
      encoded ? g_uri_unescape_string (g_strdelimit (key, "+", ' '), NULL) : NULL;
  const char *name = decoded != NULL ? decoded : key;
  g_autofree char *path = g_uri_escape_string (name, "/", FALSE);
  g_autofree char *url = NULL;

  if (g_str_has_suffix (name, "/"))
    return;
  if (base == NULL)
    {
      weir_list_reader_refuse_relative (reader, entry.line, name);
      return;
    }

  url = g_strconcat (base, g_str_has_suffix (base, "/") ? "" : "/", path, NULL);
  entry.url = url;
  entry.name = name;
  weir_list_reader_add (reader, &entry);
}

static void
finish (WeirListReader *reader, gpointer state)
{
  g_autofree Listing *listing = state;

  if (listing == NULL)
    return;
  for (guint i = 0; i < listing->entries->len; i++)
    add_object (reader, listing->encoded, g_array_index (listing->entries, WeirEntry, i));
  g_array_unref (listing->entries);
}

const WeirManifest weir_manifest_s3 = { .name = N_ ("Bucket listing"),
                                        .roots = " ListBucketResult ",
                                        .elements =
                                            " Contents CommonPrefixes IsTruncated EncodingType ",
                                        .read_element = read_element,
                                        .finish = finish };
