from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def keep_reported_texts(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    comments = apps.get_model("comments", "Comment").objects.filter(pk=models.OuterRef("comment"))
    reports = apps.get_model("comments", "Report").objects.using(schema_editor.connection.alias)
    reports.update(text=models.Subquery(comments.values("text")))


class Migration(migrations.Migration):

    dependencies = [
        ('comments', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='comment',
            name='covered',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name='report',
            name='text',
            field=models.TextField(db_default='', default=''),
        ),
        migrations.RunPython(keep_reported_texts, migrations.RunPython.noop),
    ]
