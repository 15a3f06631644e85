-- One row for each bin of each column. A category is its own bin, a number's bin is that between two edges,
-- and a missing value's is null.
{% for source, edges in columns %}
{{ "union all" if not loop.first }}
select {{ loop.index0 }} as position, cast(bin as varchar) as bin, round(sum(weight), 6) as weight
from (
    select
        {% if edges is none %}
        {{ source }} as bin,
        {% else %}
        case
            {% for edge in edges %}
            when {{ source }} <= {{ edge | literal }} then {{ loop.index0 }}
            {% endfor %}
            when {{ source }} is not null then {{ edges | length }}
        end as bin,
        {% endif %}
        cast({{ weight or 1 }} as double) as weight
    from {{ table | identifier }}
) as binned
group by bin
{% endfor %}
