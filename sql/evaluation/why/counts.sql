{# True or false, never null. #}
{% macro meets(segment, sources) %}
coalesce(true
    {% for condition in segment %}
    {% set source = sources[condition.attribute] %}
    and {{ source }} is {{ "null" if condition.is_missing else "not null" }}
    {% for sign, operand in (("=", condition.value), (">", condition.above), ("<=", condition.up_to)) if operand is not none %}
    and {{ source }} {{ sign }} {{ operand | literal }}
    {% endfor %}
    {% endfor %}
, false)
{% endmacro %}

{% macro sides(table) %}
-- One row: the cases of the earlier months, and of the month.
select count(*) filter (where not is_now) as "before", count(*) filter (where is_now) as "now"
from {{ table | identifier }}
{% endmacro %}

{% macro cells(table, grids, sources, within, outside) %}
-- One row for each side and outcome, with each attribute's cases by upper edge or value. One more key holds the others.
select
    {% for grid in grids %}
    {% set source = grid.column.source %}
    {% if grid.column.is_numeric %}
    histogram(cast({{ source }} as double), cast([{{ grid.edges | map("literal") | join(", ") }}] as double[])) as {{ source }},
    {% else %}
    histogram_exact({{ source }}, cast([{{ grid.values | map("literal") | join(", ") }}] as varchar[])) as {{ source }},
    {% endif %}
    {% endfor %}
    is_now,
    churned,
    count(*) as count_rows
from {{ table | identifier }}
where {{ meets(within, sources) }}
    {% for segment in outside %}
    and not {{ meets(segment, sources) }}
    {% endfor %}
group by is_now, churned
{% endmacro %}

{% macro segments(table, sources, segments) %}
-- One row for each side and segment. A case is in the first that it meets, or else in one after the last.
select
    case
        {% for segment in segments %}
        when {{ meets(segment, sources) }} then {{ loop.index0 }}
        {% endfor %}
        when true then {{ segments | length }}
    end as segment,
    is_now,
    count(*) as count_rows,
    count(*) filter (where churned = 1) as count_leavers
from {{ table | identifier }}
group by all
{% endmacro %}

{% macro overlaps(table, sources, segments, pairs) %}
-- One row: for each pair of segments, whether any case meets both.
select [
    {% for first, second in pairs %}
    bool_or({{ meets(segments[first] + segments[second], sources) }}){{ "," if not loop.last }}
    {% endfor %}
] as is_shared
from {{ table | identifier }}
{% endmacro %}

{% macro contacted_months() %}
{% from "warehouse/contacts.sql" import used_months %}
-- One row for each month whose list was used.
{{ used_months() }}
{% endmacro %}
