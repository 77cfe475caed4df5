#include "config.h"

#include "weir-xml-body.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* A bucket's key has at most 1 KiB, which escaping can triple. */
#define MAX_ELEMENT (64 << 10)

static gssize
read_bytes (gpointer data, char *buffer, gsize size, GError **unused)
{
  WeirXmlBody *self = data;
  const GString *body = self->listing->body;
  GError *error = NULL;

  size = MIN (size, body->len - self->position);
  if (!weir_read_budget_spend (&self->budget, size, &error))
    {
      weir_listing_abandon (self->listing, error);
      return -1;
    }
  memcpy (buffer, body->str + self->position, size);
  self->position += size;
  return (gssize) size;
}

gboolean
weir_xml_body_begin (WeirXmlBody *self, WeirListing *listing, const char *roots)
{
  const xmlNode *root;

  self->listing = listing;
  self->budget = weir_read_budget_start (listing->cancellable);
  weir_xml_input_init (&self->input, read_bytes, self);
  self->input.max_element = MAX_ELEMENT;
  root = weir_xml_input_next (&self->input, "", roots);
  return root != NULL && root->parent->type == XML_DOCUMENT_NODE && root->doc->intSubset == NULL;
}

void
weir_xml_body_clear (WeirXmlBody *self)
{
  weir_xml_input_clear (&self->input);
}

const xmlNode *
weir_xml_body_next (WeirXmlBody *self, const char *whole, const char *bare)
{
  const xmlNode *element =
      weir_listing_goes_on (self->listing) ? weir_xml_input_next (&self->input, whole, bare) : NULL;

  if (element == NULL && self->input.damaged)
    weir_listing_fail (self->listing, _ ("the listing is damaged, or was cut short"));
  return element;
}
