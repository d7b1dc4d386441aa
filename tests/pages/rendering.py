from django.template import Context, Template


def rendered(source, **context):
    """A piece of a template, with the tags for films and charts loaded."""
    return Template("{% load charts ui_films %}" + source).render(Context(context)).strip()
