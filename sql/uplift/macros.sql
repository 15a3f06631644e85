{% from "tree/macros.sql" import on_grid %}

{# Terms on a grid have the same sum in any order. Weights get a fine one, and their products a coarse one. #}
{% macro fine(term) -%}
{{ on_grid("(%s)" % term, 2.0 ** -22) }}
{%- endmacro %}

{% macro coarse(term) -%}
{{ on_grid("(%s)" % term, 2.0 ** -12) }}
{%- endmacro %}

{# A synthetic unit id for a case that has none. It depends on its values and not on the order of the rows. #}
{% macro own_unit(columns) -%}
cast(row({{ columns | join(", ") }}) as varchar) || row_number() over (partition by {{ columns | join(", ") }})
{%- endmacro %}
