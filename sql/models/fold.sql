{# OLD: import set_of from "models/split.sql" #}
{% from "models/split.sql" import set_of %}
{% macro fold(id) %}{{ set_of(id) }}{% endmacro %}
