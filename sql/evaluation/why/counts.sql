{% macro cells(table, grids, within, outside) %}
-- One row for each period and outcome, with each attribute's cases by upper edge or value. One more key holds the others.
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
where {{ within }}
    {% for segment in outside %}
    and not {{ segment }}
    {% endfor %}
group by is_now, churned
{% endmacro %}

{% macro segments(table, segments) %}
-- One row for each period and segment. A case is in the first that it meets, or else in one after the last.
select
    case
        {% for segment in segments %}
        when {{ segment }} then {{ loop.index0 }}
        {% endfor %}
        when true then {{ segments | length }}
    end as segment,
    is_now,
    count(*) as count_rows,
    count(*) filter (where churned = 1) as count_leavers
from {{ table | identifier }}
group by all
{% endmacro %}

{% macro overlaps(table, overlaps) %}
-- One row: for each pair of segments, whether any case meets both.
select [
    {% for overlap in overlaps %}
    bool_or({{ overlap }}){{ "," if not loop.last }}
    {% endfor %}
] as is_shared
from {{ table | identifier }}
{% endmacro %}
