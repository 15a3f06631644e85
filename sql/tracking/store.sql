{% macro artifact_locations() %}
-- One row for each experiment. Runs on MLflow's SQLite store.
select artifact_location
from experiments
{% endmacro %}

{% macro champion() %}
-- One row if the model has a champion. Runs on MLflow's SQLite store.
select version
from registered_model_aliases
where name = :model_name and alias = 'champion'
{% endmacro %}

{% macro model_tag() %}
-- One row if the model has this tag. Runs on MLflow's SQLite store.
select value
from registered_model_tags
where name = :model_name and key = :key
{% endmacro %}

{% macro move_artifacts(table, column) %}
-- Changes each row whose address lies under the old folder. Runs on MLflow's SQLite store.
update {{ table }}
set {{ column }} = :new || substr({{ column }}, length(:old) + 1)
where substr({{ column }}, 1, length(:old)) = :old
{% endmacro %}

{% macro revision() %}
-- One row: the last of MLflow's migrations that the store has had. Runs on MLflow's SQLite store.
select version_num
from alembic_version
{% endmacro %}
